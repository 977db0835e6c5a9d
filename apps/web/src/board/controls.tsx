/** What a player touches. */

import type { ComponentChildren, CSSProperties } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { number } from "../words";
import { table } from "../words/table";
import { useTable } from "./table-context";

interface PieceProps {
  /** What a screen reader, and a test, call it. */
  name: string;
  /** It can be played, or chosen, now. */
  isLit: boolean;
  /** Set only for a piece that is chosen first and played afterwards. */
  isChosen?: boolean;
  /** Called even when it is not lit, so that trying the move can tell why it is refused. */
  onTouch(): void;
  class?: string;
  style?: CSSProperties;
  children?: ComponentChildren;
}

/** A card, a tile, a square or any other part of a game that can be touched. */
export function Piece({ name, isLit, isChosen, onTouch, class: kind = "", style, children }: PieceProps) {
  const { canPlay } = useTable();
  return (
    <button
      type="button"
      class={`piece ${kind} ${isLit ? "lit" : ""}`}
      style={style}
      aria-disabled={!isLit}
      aria-pressed={isChosen}
      onClick={() => canPlay && onTouch()}
    >
      <span class="unseen">{name}</span>
      <span class="piece-art" aria-hidden="true">
        {children}
      </span>
    </button>
  );
}

interface ActionProps {
  onTouch(): void;
  isMain?: boolean;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A move that is said and not made with a piece, such as a bid. Draw it only while it can be made. */
export function Action({ onTouch, isMain, ...rest }: ActionProps) {
  return <button type="button" class={`button ${isMain ? "primary" : ""}`} onClick={onTouch} {...rest} />;
}

interface AmountProps {
  /** Lowest first. */
  amounts: number[];
  /** Where it starts. By default, the lowest. */
  first?: number;
  /** The words on the button that makes the move. */
  label(amount: number): string;
  onChoose(amount: number): void;
  /** Adds a slider with this name, for where there are too many amounts to step through. */
  slider?: string;
}

/** Choosing a bid or a bet. */
export function Amount({ amounts, first = 0, label, onChoose, slider }: AmountProps) {
  const [wanted, setWanted] = useState(first);
  const index = Math.max(
    0,
    amounts.findLastIndex((each) => each <= wanted),
  );
  const amount = amounts[index] ?? 0;
  const step = (by: number, name: string, icon: "minus" | "plus") => (
    <button
      type="button"
      class="button"
      aria-label={`${name}: ${number(amounts[index + by] ?? amount)}`}
      disabled={amounts[index + by] === undefined}
      onClick={() => setWanted(amounts[index + by] ?? amount)}
    >
      <Icon name={icon} />
    </button>
  );
  return (
    <div class="amount">
      {step(-1, table.less(), "minus")}
      <Action isMain onTouch={() => onChoose(amount)}>
        {label(amount)}
      </Action>
      {step(1, table.more(), "plus")}
      {slider && (
        <input
          type="range"
          aria-label={slider}
          aria-valuetext={number(amount)}
          max={amounts.length - 1}
          value={index}
          onInput={({ currentTarget }) => setWanted(amounts[currentTarget.valueAsNumber] ?? amount)}
        />
      )}
    </div>
  );
}

/** Several pieces, chosen one by one. Those that are no longer `offered` drop out. */
export function useChoice(offered: readonly string[], most = offered.length) {
  const [touched, setTouched] = useState<string[]>([]);
  const chosen = touched.filter((each) => offered.includes(each));
  const toggle = (piece: string) =>
    setTouched(
      chosen.includes(piece) ? chosen.filter((each) => each !== piece) : [...chosen, piece].slice(-most),
    );
  return { chosen, toggle, clear: () => setTouched([]) };
}
