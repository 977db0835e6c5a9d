import type { MeldTable } from "@tapete/sdk/protos/games/v1/melds";
import { Card, type Pack, Stock } from "../../board/cards";
import { Piece } from "../../board/controls";
import { type BoardProps, eventsNamed } from "../../board/game";
import { useTable } from "../../board/table-context";
import { melds } from "../../words/games/melds";
import { nextCopy } from "../parts/copies";

interface Props extends BoardProps<{ hand: string[] }> {
  pack: Pack;
  deal: MeldTable;
  /** The card that touching the discards would throw there. */
  throwing: string | undefined;
  onThrow(): void;
}

/** The stock and the discards, and what the player is to do with them. */
export function Piles({ view, moves, play, events, pack, deal, throwing, onThrow }: Props) {
  const { words } = useTable();
  const { upcard, stock, discards, drawn, turn } = deal;
  const [laid] = eventsNamed(events, "UpcardLaid");
  const from = eventsNamed(events, "UpcardTurned").length ? "stock" : laid && `seat-${laid.seat}`;
  const takeName = upcard ? melds.take({ card: words.cards([upcard]) }) : melds.noDiscards();
  return (
    <div class="meld-piles">
      <div>
        <Piece
          name={melds.drawStock({ count: stock })}
          isLit={moves.has("draw", "stock")}
          onTouch={() => play("draw stock")}
        >
          <Stock count={stock} />
        </Piece>
      </div>
      <div data-drop="discards">
        <Piece
          name={throwing ? melds.discardHere({ card: words.cards([throwing]) }) : takeName}
          class={`discards ${discards > 1 ? "deep" : ""}`}
          isLit={throwing ? moves.has("discard", throwing) : moves.has("draw", "discard")}
          onTouch={throwing ? onThrow : () => play("draw discard")}
        >
          {upcard ? (
            <Card
              key={discards}
              {...{ pack, from }}
              code={upcard}
              piece={nextCopy(upcard, view.hand)}
              to={drawn ? undefined : `seat-${turn}`}
            />
          ) : (
            <span class="card" />
          )}
        </Piece>
      </div>
      <p>
        {moves.has("draw") && melds.mustDraw()}
        {moves.has("close") ? melds.canClose() : moves.has("discard") && melds.mustDiscard()}
      </p>
    </div>
  );
}
