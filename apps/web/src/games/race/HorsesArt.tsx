/** The board of the little horses: a ring of round squares, a numbered lane for each side, and a cup. */

import { type Layout, type Proportions, SIDES, translation } from "./layout";
import { HORSE_HEAD, Shape } from "./Token";

const HORSES = [0, 1, 2, 3];
const CUP = "M-4-6h8v1h3c0 4-2 5-4 5l-2 2v2h3v2h-8V4h3V2l-2-2c-2 0-4-1-4-5h3z";

/** The centre has no room for sixteen horses, so those that reach it stand beside the cup in their own corner. */
export const HORSES_PROPORTIONS: Proportions = {
  squareWidth: 1,
  homeRadius: 0.5,
  isClockwise: true,
  outside: (layout, side, horse) => layout.yard(side, [1.3 * horse - 1.95, 0.35]),
  home: (layout, side, horse) => layout.yard(side, [1.02 * horse - 1.05, 1.9]),
  finish: [0, 0],
};

export function HorsesArt({ layout }: { layout: Layout }) {
  const { starts } = layout.board;
  return (
    <>
      {SIDES.map((side) => (
        <g key={side} class={`side-${side}`}>
          <g transform={translation(layout.yard(side))}>
            <rect class="race-tint" x="-2.85" y="-2.85" width="5.7" height="5.7" rx=".4" />
            <path class="race-paint" d="M-2.7-.5L0-2.65 2.7-.5z" />
            <path class="race-emblem" d={HORSE_HEAD} transform="translate(0 -1.3) scale(.085)" />
            <rect class="race-paper" x="-2.65" y="-.4" width="5.3" height="1.5" rx=".15" />
            <rect class="race-podium" x="-2.65" y="1.3" width="5.3" height="1.2" rx=".6" />
            <path class="race-cup" d={CUP} transform="translate(-2.05 1.9) scale(.06)" />
          </g>
          {HORSES.map((horse) => (
            <g
              key={horse}
              class="race-stall"
              transform={`${translation(layout.proportions.outside(layout, side, horse))} scale(.045)`}
            >
              <Shape side={side} />
            </g>
          ))}
          {layout.laneSquares.map((square) => (
            <g key={square} transform={translation(layout.lane(side, square))}>
              <rect class="race-paint" x="-.46" y="-.46" width=".92" height=".92" rx=".12" />
              <text class="race-glyph" transform="scale(.04)">
                {square}
              </text>
            </g>
          ))}
        </g>
      ))}
      {layout.squares.map((square) => (
        <circle
          key={square}
          class={`race-round side-${layout.sideOfSquare(square)}`}
          r=".43"
          transform={translation(layout.track(square))}
        />
      ))}
      {starts.map((start) => (
        <g
          key={start}
          class={`side-${layout.sideOfSquare(start)}`}
          transform={`${translation(layout.track(start))} ${layout.transform(layout.sideOfSquare(start))}`}
        >
          <circle class="race-paint" r=".46" />
          <path class="race-glyph" d="M0-.32l.27.32H.1v.28h-.2V0h-.17z" />
        </g>
      ))}
      <path class="race-cup" d={CUP} transform="scale(.065)" />
    </>
  );
}
