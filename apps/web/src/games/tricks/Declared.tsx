import type { GameEvent } from "@tapete/sdk";
import { Card, type Pack } from "../../board/cards";
import { eventsNamed } from "../../board/game";
import { Look } from "../../board/sheets";
import { useTable } from "../../board/table-context";
import { common } from "../../words/common";
import { tricks } from "../../words/games/tricks";

/** The cards that a seat has just shown for points, if it has. */
export function Declared({ pack, events }: { pack: Pack; events: GameEvent[] }) {
  const { names, seat: own } = useTable();
  const shown = [
    ...eventsNamed(events, "MarriageDeclared"),
    ...eventsNamed(events, "BeloteAnnounced").flatMap(({ seat, combinations }) =>
      combinations.map(({ cards, points }) => ({ seat, cards, points })),
    ),
  ];
  const seat = shown[0]?.seat;
  if (seat === undefined) return null;
  return (
    <Look title={seat === own ? common.you() : (names[seat] ?? "")}>
      <div class="declared">
        {shown.map(({ cards, points }) => (
          <figure key={cards[0]}>
            <CardLine pack={pack} cards={cards} />
            <figcaption>{tricks.points({ count: points })}</figcaption>
          </figure>
        ))}
      </div>
    </Look>
  );
}

/** Pictures of cards that are really elsewhere, such as in a hand. */
export function CardLine({ pack, cards }: { pack: Pack; cards: string[] }) {
  return (
    <span class="card-line">
      {cards.map((code) => (
        <Card key={code} pack={pack} code={code} piece={null} />
      ))}
    </span>
  );
}
