/** Small pictures written as data: outlined shapes, each of one colour, laid one over another. */

import "./drawing.css";

export type Colour =
  | "red"
  | "orange"
  | "yellow"
  | "green"
  | "sky"
  | "blue"
  | "purple"
  | "pink"
  | "brown"
  | "tan"
  | "grey"
  | "black"
  | "white";

/** A `line` is not filled, a `stroke` is a thick line of its colour, and what is `flat` has no outline. */
export type Layer = readonly [colour: Colour | "line", path: string, manner?: "stroke" | "flat"];

export const oval = (x: number, y: number, across: number, down = across) =>
  `M${x - across} ${y}a${across} ${down} 0 100-.01z`;

export function Layers({ layers }: { layers: readonly Layer[] }) {
  return (
    <g class="drawing">
      {layers.map(([colour, path, manner = ""]) => (
        <path key={`${colour}${path}`} class={`in-${colour} ${manner}`} d={path} />
      ))}
    </g>
  );
}
