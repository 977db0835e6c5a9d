/** The board of Parchís. */

import { type Layout, type Point, type Proportions, SIDES, translation } from "./layout";
import { Shape } from "./Token";

const IN_YARD: Point[] = [
  [-1.1, -1.1],
  [1.1, -1.1],
  [-1.1, 1.1],
  [1.1, 1.1],
];
const AT_HOME: Point[] = [
  [-0.92, 1.52],
  [0, 1.52],
  [0.92, 1.52],
  [0, 0.68],
];

export const LUDO_PROPORTIONS: Proportions = {
  squareWidth: 2,
  homeRadius: 2,
  isClockwise: false,
  outside: (layout, side, piece) => layout.yard(side, IN_YARD[piece]),
  home: (layout, side, piece) => layout.turned(side, AT_HOME[piece] ?? [0, 0]),
};

export function LudoArt({ layout }: { layout: Layout }) {
  const { radius, board, squaresASide } = layout;
  const isStart = (square: number) => (square - (board.starts[0] ?? 0)) % squaresASide === 0;
  const rungs = layout.laneSquares.map((square) => radius - square);
  return (
    <>
      {SIDES.map((side) => (
        <g key={side} class={`side-${side}`}>
          <g transform={layout.transform(side)}>
            <path class="race-tint" d={`M3 3H${radius}V${radius}H3z`} />
            <path class="race-tint" d={`M-1 2h2V${radius - 1}h-2z`} />
            <path class="race-tint" d={`M1 ${radius - (board.starts[0] ?? 0)}h2v1H1z`} />
            <path class="race-paint" d="M0 0l2 2h-4z" />
            <path
              class="race-line"
              d={`M3 3V${radius}H-3V3M1 2V${radius}M-1 2V${radius}M0 0l3 3M-2 2h4${rungs.map((y) => `M-3 ${y}h6`).join("")}`}
            />
          </g>
          <g transform={translation(layout.yard(side))}>
            <circle class="race-paint" r="3.05" />
            <circle class="race-paper" r="2.55" />
            {IN_YARD.map((point) => (
              <g key={point} class="race-stall" transform={`${translation(point)} scale(.06)`}>
                <Shape side={side} />
              </g>
            ))}
          </g>
        </g>
      ))}
      {layout.squares.map((square) => {
        const isSafe = board.safe.includes(square);
        return (
          <g key={square}>
            {isSafe && (
              <circle
                class={`race-safe ${isStart(square) ? "start" : ""}`}
                r=".36"
                transform={translation(layout.track(square, -0.4))}
              />
            )}
            <text
              class="race-number"
              transform={`${translation(layout.track(square, layout.isCut(square) ? 0.1 : 0.5))} scale(.05)`}
            >
              {square}
            </text>
          </g>
        );
      })}
    </>
  );
}
