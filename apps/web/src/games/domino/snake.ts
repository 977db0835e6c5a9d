/**
 * Where the tiles of a line lie, in units of half a tile, with the opening tile at the origin.
 *
 * The right arm winds downwards and the left arm upwards, so a tile never moves against the others once it is down.
 */

import type { DominoInLine } from "@tapete/sdk/protos/games/v1/domino";

export type End = "left" | "right";

/** A centre. */
interface Spot {
  x: number;
  y: number;
}

export interface Laid extends Spot {
  tile: string;
  isUpright: boolean;
  /** From the left, or from the top. */
  pips: [number, number];
}

/** `reach` is how far from the origin an arm goes before it turns. `ends` are where the next tiles would touch. */
export function snake(line: DominoInLine[], opening: number, reach: number) {
  const { tile, left, right } = line[opening] as DominoInLine;
  const first: Laid = { tile, x: 0, y: 0, isUpright: left === right, pips: [left, right] };
  const leftwards = line.slice(0, opening).map((each) => ({ ...each, left: each.right, right: each.left }));
  const before = arm(leftwards.reverse(), -1, first.isUpright, reach);
  const after = arm(line.slice(opening + 1), 1, first.isUpright, reach);
  return {
    tiles: [...before.laid.reverse(), first, ...after.laid],
    ends: { left: before.end, right: after.end } satisfies Record<End, Spot>,
  };
}

/** Each tile's `left` touches the one before. A double lies crosswise, and never turns a corner. */
function arm(tiles: DominoInLine[], side: 1 | -1, startsAtDouble: boolean, reach: number) {
  let isAfterDouble = startsAtDouble;
  let open: Spot = { x: isAfterDouble ? 0 : side / 2, y: 0 };
  let heading: Spot = { x: side, y: 0 };
  const ahead = (by: number): Spot => ({ x: open.x + heading.x * by, y: open.y + heading.y * by });
  const turnIfDue = () => {
    if (heading.x && ahead(2).x * heading.x <= reach) return;
    heading = heading.x ? { x: 0, y: side } : { x: -Math.sign(open.x), y: 0 };
    if (isAfterDouble) open = ahead(0.5);
  };
  const laid = tiles.map(({ tile, left, right }): Laid => {
    const isDouble = left === right;
    if (!isDouble) turnIfDue();
    const centre = ahead(isDouble ? 1 : 1.5);
    open = ahead(isDouble ? 1 : 2);
    isAfterDouble = isDouble;
    const pips: Laid["pips"] = heading.x + heading.y > 0 ? [left, right] : [right, left];
    return { tile, ...centre, isUpright: isDouble === (heading.x !== 0), pips };
  });
  turnIfDue();
  return { laid, end: ahead(1.2) };
}
