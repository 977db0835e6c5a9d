/** The stock and the discards, between the arrows that show which way play goes. */

import type { Draw2View } from "@tapete/sdk/protos/games/v1/draw2";
import { SuitMark } from "../../art/CardFace";
import { Card, Stock } from "../../board/cards";
import { Piece } from "../../board/controls";
import { type BoardProps, eventsNamed } from "../../board/game";
import { useTable } from "../../board/table-context";
import { draw2 } from "../../words/games/draw2";
import { COLOURS, isWild, PACK } from "./pack";

export function Piles({ view, moves, play, events }: BoardProps<Draw2View>) {
  const { seat: own } = useTable();
  const [played] = eventsNamed(events, "Draw2CardPlayed");
  // The player's own card keeps the name that it had in the hand, where copies are numbered.
  const copies = view.hand.filter((card) => card === view.top).length;
  const nameInHand = copies ? `${view.top}/${copies}` : view.top;
  const piece = played && played.seat === own ? nameInHand : `discard-${view.discards}`;
  return (
    <div class="draw2-piles">
      <svg
        class={`direction ${view.reversed ? "reversed" : ""}`}
        viewBox="0 0 220 100"
        role="img"
        aria-label={draw2.direction({ reversed: view.reversed })}
      >
        <path d="M16 86Q-6 50 16 14M5 17l11-3 2 11M204 14Q226 50 204 86M215 83l-11 3-2-11" />
      </svg>
      <Piece name={draw2.stock({ count: view.stock })} isLit={moves.has("draw")} onTouch={() => play("draw")}>
        <Stock count={view.stock} />
      </Piece>
      <figure class={view.discards > 1 ? "stacked" : ""} aria-label={draw2.top()}>
        <Card pack={PACK} code={view.top} piece={piece} from={played && `seat-${played.seat}`} />
        {isWild(view.top) && view.colour && <SuitMark suit={COLOURS[view.colour]} />}
      </figure>
      {view.penalty > 0 && (
        <b class="penalty" role="img" aria-label={draw2.penalty({ count: view.penalty })}>
          +{view.penalty}
        </b>
      )}
    </div>
  );
}
