/** The player's cards in their groups, and the buttons that arrange them without dragging. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { Card, useCardName } from "../../board/cards";
import { Action, Piece, type useChoice } from "../../board/controls";
import type { Moves } from "../../board/moves";
import { useTable } from "../../board/table-context";
import { Icon } from "../../ui/Icon";
import { melds } from "../../words/games/melds";
import { table } from "../../words/table";
import { codeOf } from "../parts/copies";
import { type Arrangement, grouped, shifted } from "./arrangement";
import { inOrder, kindOf, type MeldRules, pointsOf } from "./meld-rules";

const ARROWS: Record<string, -1 | 1> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  rules: MeldRules;
  arrangement: Arrangement;
  choice: ReturnType<typeof useChoice>;
  moves: Moves;
}

/** An arrow key moves the card that has the focus. */
export function MeldHand({ rules, arrangement, choice, moves }: Props) {
  const { groups, arrange } = arrangement;
  const { canPlay } = useTable();
  const name = useCardName();
  const section = useRef<HTMLElement>(null);
  const keyed = useRef<string>(undefined);
  useLayoutEffect(() => {
    section.current?.querySelector<HTMLElement>(`[data-drag="${keyed.current}"] button`)?.focus();
    keyed.current = undefined;
  });
  const onKeyDown = (event: KeyboardEvent) => {
    const card = (event.target as Element).closest<HTMLElement>("[data-drag]")?.dataset.drag;
    const by = ARROWS[event.key];
    if (!card || !by || !canPlay || event.altKey || event.metaKey) return;
    keyed.current = card;
    arrange(shifted(groups, card, by));
  };
  const held = (card: string) => {
    const code = codeOf(card);
    const closes = moves.has("close", code);
    return (
      <span key={card} data-drag={card} data-drop={card}>
        <Piece
          name={closes ? melds.closes({ card: name(code) }) : name(code)}
          class={closes ? "closes" : moves.has("discard", code) ? "can-go" : ""}
          isLit={canPlay}
          isChosen={choice.chosen.includes(card)}
          onTouch={() => choice.toggle(card)}
        >
          <Card pack={rules.pack} code={code} piece={card} from="stock" />
        </Piece>
      </span>
    );
  };
  return (
    <section
      class="meld-hand"
      aria-label={table.yourHand()}
      data-drop="hand"
      ref={section}
      onKeyDown={onKeyDown}
    >
      <ul style={{ "--groups": groups.length, "--cards": groups.flat().length }}>
        {groups.map((cards, index) => {
          const kind = kindOf(cards, rules);
          return (
            <li key={index} class={`meld-group ${kind ? "melded" : ""}`}>
              <div>{cards.map(held)}</div>
              <p>
                {kind
                  ? melds[kind]({ count: cards.length })
                  : melds.points({ points: pointsOf(cards, rules) })}
              </p>
            </li>
          );
        })}
      </ul>
      {canPlay && groups.length > 0 && <Tools {...{ rules, arrangement, choice }} />}
    </section>
  );
}

function Tools({ rules, arrangement: { groups, isOwn, arrange }, choice }: Omit<Props, "moves">) {
  const { chosen, clear } = choice;
  const step = (by: -1 | 1, name: string) => (
    <button
      type="button"
      class={`button ${by > 0 ? "rightwards" : ""}`}
      aria-label={name}
      disabled={chosen.length !== 1}
      onClick={() => arrange(shifted(groups, `${chosen[0]}`, by))}
    >
      <Icon name="back" />
    </button>
  );
  const group = () => {
    arrange(grouped(groups, inOrder(chosen, rules)));
    clear();
  };
  return (
    <fieldset class="meld-tools" aria-label={melds.arrange()}>
      {step(-1, melds.moveLeft())}
      {step(1, melds.moveRight())}
      <Action disabled={!chosen.length} isMain={chosen.length > 1} onTouch={group}>
        {melds.group()}
      </Action>
      <Action disabled={!isOwn} onTouch={() => arrange()}>
        {melds.sort()}
      </Action>
    </fieldset>
  );
}
