/** The table of Chinchón and Remigio. A card is chosen and then discarded, or dragged to the discards. */

import "./melds.css";
import type { RemigioView } from "@tapete/sdk/protos/games/v1/remigio";
import type { ComponentChildren } from "preact";
import { Card, HeldCards } from "../../board/cards";
import { Action, useChoice } from "../../board/controls";
import { Fact } from "../../board/Felt";
import type { BoardProps } from "../../board/game";
import { useTable } from "../../board/table-context";
import { melds } from "../../words/games/melds";
import { asCopies, codeOf } from "../parts/copies";
import { useDragging } from "../parts/dragging";
import { PenaltyTable } from "../parts/PenaltyTable";
import { placed, setApart, swapped, useArrangement } from "./arrangement";
import { MeldHand } from "./MeldHand";
import type { MeldRules } from "./meld-rules";
import { Piles } from "./Piles";
import { Showdown } from "./Showdown";

/** The count of turns matters only when they are about to run out. */
const FEW_TURNS = 20;

interface Props extends BoardProps<Omit<RemigioView, "$typeName">> {
  rules: MeldRules;
  facts?: ComponentChildren;
}

export function MeldTable({ rules, facts, ...board }: Props) {
  const { view, moves, play } = board;
  const { seat: own, info } = useTable();
  const { pack } = rules;
  const deal = view.table;
  const cards = asCopies(view.hand);
  const arrangement = useArrangement(view.hand, view.bestMelds, deal?.deal ?? 0, rules);
  const { groups, isOwn, arrange } = arrangement;
  const choice = useChoice(cards);
  const isToDiscard = moves.has("discard") || moves.has("close");
  const single = isToDiscard && choice.chosen.length === 1 ? choice.chosen[0] : undefined;

  /** Of identical cards it is the last copy that leaves the hand, so that name goes to the one that was touched. */
  const throwCard = (verb: "discard" | "close", card = "") => {
    const last = cards.findLast((each) => codeOf(each) === codeOf(card)) ?? card;
    if (isOwn) arrange(swapped(groups, card, last));
    choice.clear();
    play(`${verb} ${codeOf(card)}`);
  };
  const onPointerDown = useDragging(({ piece, target, isBefore }) => {
    if (target === "discards") throwCard("discard", piece);
    else arrange(target === "hand" ? setApart(groups, piece) : placed(groups, piece, target, isBefore));
    return target === "discards" && moves.has("discard", codeOf(piece));
  });
  /** Where only one card closes, it need not be chosen first. */
  const closers = cards.filter((card) => moves.has("close", codeOf(card)));
  const closer = single ?? (closers.length === 1 ? closers[0] : undefined);
  const button = (verb: "discard" | "close", card?: string) => (
    <Action
      isMain={verb === "close" || !moves.has("close")}
      disabled={!card}
      onTouch={() => throwCard(verb, card)}
    >
      {melds[verb]()}
    </Action>
  );

  if (!deal) return null;
  const holds = (seat: number) => (
    <>
      <HeldCards pack={pack} seat={seat} count={deal.handSizes[seat] ?? 0} />
      {deal.drawn && deal.turn === seat && (
        <span class="just-drawn">
          <Card pack={pack} code={deal.taken} piece={deal.taken ? null : "drawn"} from="stock" />
        </span>
      )}
    </>
  );
  return (
    <div class={`melds ${info.game}`} onPointerDown={onPointerDown}>
      <PenaltyTable
        {...board}
        deal={deal.deal}
        facts={
          <>
            {facts}
            {deal.turnsLeft <= FEW_TURNS && <Fact name={melds.turnsLeft()}>{deal.turnsLeft}</Fact>}
          </>
        }
        seatDetails={(seat) => ({
          isDealer: seat === deal.dealer,
          note: seat === own && view.bestMelds && melds.loose({ points: view.bestMelds.points }),
          holds: holds(seat),
        })}
        actions={
          isToDiscard && (
            <>
              {button("discard", single)}
              {moves.has("close") && button("close", closer)}
            </>
          )
        }
        hand={own !== undefined && <MeldHand {...{ rules, arrangement, choice, moves }} />}
        showdown={<Showdown pack={pack} view={view} />}
      >
        <Piles
          {...{ ...board, pack, deal }}
          throwing={single && codeOf(single)}
          onThrow={() => throwCard("discard", single)}
        />
      </PenaltyTable>
    </div>
  );
}
