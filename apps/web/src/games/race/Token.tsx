/** A side's piece. Each side has a shape as well as a colour. */

import type { Race } from "./race";

const SHAPES = [
  "M0-10a10 10 0 100 20 10 10 0 000-20z",
  "M-9-9h18v18h-18z",
  "M0-12L12 0 0 12-12 0z",
  "M-2.5-10.5h5L11.5 6 9.5 9.5h-19L-11.5 6z",
];
export const HORSE_HEAD = "M-4 7c0-3 2.5-4 3.2-6.5L-4.5 2-7-.3l4.5-4.9L-2-8l2 1.8C4.5-6 6.3-1 5.5 7z";

export function Shape({ side }: { side: number }) {
  return <path class="race-shape" d={SHAPES[side]} />;
}

interface Props {
  side: number;
  kind?: Race["kind"];
  /** Only the player's own pieces are numbered. */
  piece?: number;
}

export function Token({ side, kind, piece }: Props) {
  const isHorse = kind === "horse";
  return (
    <svg class={`race-token side-${side}`} viewBox="-11 -11 22 22" aria-hidden="true">
      <Shape side={side} />
      {isHorse && <path class="race-glyph" d={HORSE_HEAD} transform="scale(.88)" />}
      {piece !== undefined && (
        <g class={isHorse ? "race-badge" : ""} transform={isHorse ? "translate(7.5 7) scale(.66)" : ""}>
          {isHorse && <circle r="8.5" />}
          <text class="race-glyph">{piece + 1}</text>
        </g>
      )}
    </svg>
  );
}
