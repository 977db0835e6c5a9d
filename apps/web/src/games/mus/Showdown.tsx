import type { MusView } from "@tapete/sdk/protos/games/v1/mus";
import { Card } from "../../board/cards";
import { ScoreSheet } from "../../board/sheets";
import { useTable } from "../../board/table-context";
import { common } from "../../words/common";
import { mus } from "../../words/games/mus";
import { useHoldings } from "./holdings";

/** The last deal's hands, with a column for each pair, and its count. `first` is the seat that won its ties. */
export function Showdown({ view: { lastHands, lastDeal }, first }: { view: MusView; first: number }) {
  const { names, seat: own } = useTable();
  const { pack, describe } = useHoldings();
  const seats = names.map((_, after) => ((own ?? 0) + after) % names.length);
  return (
    <div class="mus-showdown">
      {lastHands && (
        <div class="mus-hands">
          {seats.map((seat) => {
            const cards = lastHands.hands[seat]?.cards ?? [];
            return (
              <figure key={seat}>
                <figcaption>
                  <bdi>{seat === own ? common.you() : names[seat]}</bdi>
                  {seat === first && <b>{mus.first()}</b>}
                </figcaption>
                <div>
                  {cards.toSorted(pack.compare).map((code) => (
                    <Card key={code} pack={pack} code={code} piece={null} />
                  ))}
                </div>
                <p class="muted">{describe(cards)}</p>
              </figure>
            );
          })}
        </div>
      )}
      {lastDeal && <ScoreSheet score={lastDeal} />}
    </div>
  );
}
