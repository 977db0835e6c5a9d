import type { DealScore } from "@tapete/sdk/protos/games/v1/common";
import type { MeldShowdown, ShownMelds } from "@tapete/sdk/protos/games/v1/melds";
import { Card, type Pack } from "../../board/cards";
import { useTable } from "../../board/table-context";
import { melds } from "../../words/games/melds";
import { ShownHands } from "../parts/PenaltyTable";

interface Props {
  pack: Pack;
  view: { lastShowdown?: MeldShowdown; lastDeal?: DealScore };
}

/** Each seat's melds, the cards that it laid off and on whose meld, and the loose cards that are left. */
export function Showdown({ pack, view: { lastShowdown, lastDeal } }: Props) {
  const { names, seat: own } = useTable();
  /** Those that are not `ownCards` belong to the meld that was added to. */
  const group = (kind: string, label: string, cards: string[], ownCards = cards) => (
    <div class={`meld-group ${kind}`}>
      <div>
        {cards.map((code, index) => (
          <span key={index} class={ownCards.includes(code) ? "" : "anothers"}>
            <Card pack={pack} code={code} piece={null} />
          </span>
        ))}
      </div>
      <p>{label}</p>
    </div>
  );
  const groupsOf = ({ hand, layOffs }: ShownMelds) => {
    const loose = hand?.unmelded.filter((card) => !layOffs.some(({ cards }) => cards.includes(card))) ?? [];
    const onto = (owner: number) =>
      owner === own ? melds.laidOffOnYou() : melds.laidOff({ name: `${names[owner]}` });
    return (
      <>
        {hand?.melds.map(({ cards, run }) =>
          group("melded", melds[run ? "run" : "set"]({ count: cards.length }), cards),
        )}
        {layOffs.map(({ owner, cards, extended }) =>
          group("laid-off", onto(owner), extended?.cards ?? cards, cards),
        )}
        {loose.length > 0 && group("loose", melds.unmelded(), loose.toSorted(pack.compare))}
      </>
    );
  };
  return (
    <ShownHands hands={lastShowdown?.hands ?? []} score={lastDeal}>
      {groupsOf}
    </ShownHands>
  );
}
