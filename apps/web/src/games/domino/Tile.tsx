import "./tile.css";
import { domino } from "../../words/games/domino";

/** For each count, the pips as column and row, from -1 to 1, on an upright tile. */
const PIPS = [
  "",
  "0,0",
  "-1,-1 1,1",
  "-1,-1 0,0 1,1",
  "-1,-1 1,-1 -1,1 1,1",
  "-1,-1 1,-1 0,0 -1,1 1,1",
  "-1,-1 1,-1 -1,0 1,0 -1,1 1,1",
];

interface Props {
  /** Such as `6-4`. Empty for one that lies face down. */
  tile: string;
  /** From the left, or from the top. By default, as in its name. */
  pips?: number[];
  isUpright?: boolean;
  /** It is the piece of its name, and comes from this place: see `Motion`. */
  from?: string;
}

/** Its shorter side is `--half`. */
export function Tile({ tile, pips = tile.split("-").map(Number), isUpright = true, from }: Props) {
  const described = tile
    ? ({ role: "img", "aria-label": domino.tile({ tile: pips.join("-") }) } as const)
    : {};
  const half = (count: number, index: number) =>
    PIPS[count]?.match(/\S+/g)?.map((pip) => {
      const [column = 0, row = 0] = pip.split(",").map(Number);
      return <circle key={pip} cx={20 + column * 9.5} cy={20.5 + index * 39 + row * 9.5} r="3.9" />;
    });
  return (
    <span
      class={`tile ${isUpright ? "upright" : ""}`}
      data-piece={from && tile}
      data-from={from}
      {...described}
    >
      <svg viewBox={isUpright ? "0 0 40 80" : "0 0 80 40"} aria-hidden="true">
        <g transform={isUpright ? undefined : "translate(0 40) rotate(-90)"} fill="var(--ink)">
          <rect x=".8" y=".8" width="38.4" height="78.4" rx="5.5" class={tile ? "tile-face" : "tile-back"} />
          {tile && <path d="M5 40h30" stroke="var(--ink)" stroke-width="1.4" />}
          {tile && pips.map(half)}
          <circle cx="20" cy="40" r="2.2" fill="var(--gold)" />
        </g>
      </svg>
    </span>
  );
}
