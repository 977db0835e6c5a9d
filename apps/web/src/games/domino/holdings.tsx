/** The tiles that are not on the table: the player's own, other seats', and the boneyard. */

import { Piece } from "../../board/controls";
import type { Moves } from "../../board/moves";
import { useTable } from "../../board/table-context";
import { domino } from "../../words/games/domino";
import { table } from "../../words/table";
import { Tile } from "./Tile";

const MOST_FANNED = 5;
const MOST_AT_FULL_SIZE = 7;

interface HandProps {
  tiles: string[];
  moves: Moves;
  /** The tile that is waiting for an end. */
  chosen: string | undefined;
  onTouch(tile: string): void;
}

export function TileHand({ tiles, moves, chosen, onTouch }: HandProps) {
  return (
    <section
      class={`tile-hand ${tiles.length > MOST_AT_FULL_SIZE ? "long" : ""} ${moves.all.length ? "choosing" : ""}`}
      aria-label={table.yourHand()}
    >
      {tiles.map((tile) => (
        <Piece
          key={tile}
          name={domino.tile({ tile })}
          isLit={moves.has("play", tile)}
          isChosen={moves.values("play", tile).length > 1 ? tile === chosen : undefined}
          onTouch={() => onTouch(tile)}
        >
          <Tile tile={tile} from="stock" />
        </Piece>
      ))}
    </section>
  );
}

/** Face down, but in a replay that shows every hand. The last one comes from the boneyard. */
export function HeldTiles({ seat, count, hasDrawn }: { seat: number; count: number; hasDrawn: boolean }) {
  const view = useTable().openViews?.get(seat);
  if (view?.$typeName === "tapete.games.v1.DominoView") {
    return (
      <span class="held-tiles open">
        {view.hand.map((tile) => (
          <Tile key={tile} tile={tile} />
        ))}
      </span>
    );
  }
  const shown = Math.min(count, MOST_FANNED);
  return (
    <span class="held-tiles" role="img" aria-label={domino.tiles({ count })}>
      {Array.from({ length: shown }, (_, index) => (
        <span
          key={index}
          data-piece={hasDrawn && index === shown - 1 ? `drawn-${seat}-${count}` : undefined}
          data-from="stock"
        >
          <Tile tile="" />
        </span>
      ))}
      <b>{count}</b>
    </span>
  );
}

export function Boneyard({ count, isLit, onDraw }: { count: number; isLit: boolean; onDraw(): void }) {
  return (
    <Piece name={domino.draw({ count })} class="boneyard" isLit={isLit} onTouch={onDraw}>
      <span data-place="stock">
        <Tile tile="" isUpright={false} />
        <b>{count}</b>
      </span>
      <span>{isLit ? domino.drawShort() : domino.boneyard()}</span>
    </Piece>
  );
}
