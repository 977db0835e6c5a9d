/** The layout that most games share: facts on top, the other seats round a centre, and the player's own below. */

import type { ComponentChildren } from "preact";
import { Seat, type SeatDetails } from "./Seat";
import { useTable } from "./table-context";

export type Side = "bottom" | "right" | "top" | "left";

interface Props {
  /** `Fact`s that are always in view, such as trumps. */
  facts?: ComponentChildren;
  seatDetails(seat: number): SeatDetails;
  /** By default play goes anticlockwise, as in Spain. */
  clockwise?: boolean;
  /** Puts the other seats in one row, which leaves the centre the whole width. Over four seats always are. */
  inRow?: boolean;
  /** `Action`s, for the moves that have no piece to touch. */
  actions?: ComponentChildren;
  hand?: ComponentChildren;
  /** Over the centre and the other seats, such as a `Look`. */
  overlay?: ComponentChildren;
  /** The centre. It is a size container, so its contents can be measured in `cqw` and `cqh`. */
  children: ComponentChildren;
}

/** Which side of the table a seat is drawn on, at a table of up to four. */
export function useSides(clockwise = false): (seat: number) => Side {
  const { seat: own = 0, names } = useTable();
  const [next, last] = clockwise ? (["left", "right"] as const) : (["right", "left"] as const);
  const sides: Side[] =
    names.length === 3
      ? ["bottom", next, last]
      : names.length === 4
        ? ["bottom", next, "top", last]
        : ["bottom"];
  return (seat) => sides[(seat - own + names.length) % names.length] ?? "top";
}

export function Felt({ facts, seatDetails, clockwise, inRow, actions, hand, overlay, children }: Props) {
  const { seat: own = 0, names } = useTable();
  const sideOf = useSides(clockwise);
  const others = names.slice(1).map((_, after) => (own + after + 1) % names.length);
  const isRow = inRow || names.length > 4;
  const drawn = (seat: number) => <Seat key={seat} seat={seat} {...seatDetails(seat)} />;
  const on = (side: Side) => others.filter((seat) => (isRow ? "top" : sideOf(seat)) === side);
  return (
    <div class="felt">
      <dl class="facts">{facts}</dl>
      <div class={`arena ${isRow ? "in-row" : ""}`}>
        <div class="seats top">{(clockwise ? on("top") : on("top").reverse()).map(drawn)}</div>
        <div class="seats left">{on("left").map(drawn)}</div>
        <div class="centre">{children}</div>
        <div class="seats right">{on("right").map(drawn)}</div>
        {overlay}
      </div>
      <div class="own-row">
        {drawn(own)}
        <div class="actions">{actions}</div>
      </div>
      {hand}
    </div>
  );
}

export function Fact({ name, children }: { name: string; children: ComponentChildren }) {
  return (
    <div class="fact">
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
