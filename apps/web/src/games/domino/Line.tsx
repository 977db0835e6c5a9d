import { signal } from "@preact/signals";
import type { DominoInLine } from "@tapete/sdk/protos/games/v1/domino";
import { Piece } from "../../board/controls";
import { domino } from "../../words/games/domino";
import { type End, snake } from "./snake";
import { Tile } from "./Tile";

const [NARROW_REACH, WIDE_REACH] = [5.5, 9.5];
/** Round the outermost centres, in halves of a tile. */
const MARGIN = 1.1;

const landscape = matchMedia("(orientation: landscape)");
const isWide = signal(landscape.matches);
landscape.onchange = () => {
  isWide.value = landscape.matches;
};

interface Props {
  line: DominoInLine[];
  opening: number;
  /** The last move, whose tile is marked. */
  played: { seat: number; placed?: DominoInLine } | undefined;
  /** Given while the player has to choose one. */
  onEnd?(end: End): void;
}

/** The tiles on the table, as large as will fit. */
export function Line({ line, opening, played, onEnd }: Props) {
  const { tiles, ends } = snake(line, opening, isWide.value ? WIDE_REACH : NARROW_REACH);
  const spots = [...tiles, ends.left, ends.right];
  const [xs, ys] = [spots.map(({ x }) => x), spots.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  const size = { "--across": Math.max(...xs) + MARGIN - left, "--down": Math.max(...ys) + MARGIN - top };
  const at = ({ x, y }: { x: number; y: number }) => ({ "--x": x - left, "--y": y - top });
  const pips = { left: line[0]?.left ?? 0, right: line.at(-1)?.right ?? 0 };
  return (
    <div class="domino-line" style={size}>
      <ol aria-label={domino.line()}>
        {tiles.map(({ x, y, ...laid }) => (
          <li key={laid.tile} class={laid.tile === played?.placed?.tile ? "latest" : ""} style={at({ x, y })}>
            <Tile {...laid} from={`seat-${played?.seat}`} />
          </li>
        ))}
      </ol>
      {onEnd &&
        (["left", "right"] as const).map((end) => (
          <Piece
            key={end}
            name={domino[end]({ pips: pips[end] })}
            class="line-end"
            style={at(ends[end])}
            isLit
            onTouch={() => onEnd(end)}
          >
            <b>{pips[end]}</b>
          </Piece>
        ))}
    </div>
  );
}
