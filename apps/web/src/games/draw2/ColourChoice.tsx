import { useLayoutEffect, useRef } from "preact/hooks";
import { SuitMark } from "../../art/CardFace";
import { useTable } from "../../board/table-context";
import { Icon } from "../../ui/Icon";
import { capital } from "../../words";
import { common } from "../../words/common";
import { draw2 } from "../../words/games/draw2";
import { COLOURS } from "./pack";

/** Naming a wild card's colour. It is not modal, so that the hand stays in view. */
export function ColourChoice({ onChoose, onCancel }: { onChoose(colour: string): void; onCancel(): void }) {
  const { words } = useTable();
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const before = document.activeElement;
    panel.current?.focus();
    return () => (before instanceof HTMLElement ? before.focus() : undefined);
  }, []);
  return (
    <div
      class="look colour-choice"
      role="dialog"
      aria-label={draw2.chooseColour()}
      tabIndex={-1}
      ref={panel}
      onKeyDown={({ key }) => key === "Escape" && onCancel()}
    >
      <header>
        <h2>{draw2.chooseColour()}</h2>
        <button type="button" class="button plain" aria-label={common.cancel()} onClick={onCancel}>
          <Icon name="close" />
        </button>
      </header>
      <div>
        {Object.entries(COLOURS).map(([letter, suit]) => (
          <button key={letter} type="button" class="button" onClick={() => onChoose(letter)}>
            <SuitMark suit={suit} />
            {capital(words.suit(letter))}
          </button>
        ))}
      </div>
    </div>
  );
}
