/** Where things lie on a cross-shaped board. The centre is (0, 0), and a square is 1 long. */

import { RaceArea, type RaceBoard } from "@tapete/sdk/protos/games/v1/race";

export type Point = readonly [x: number, y: number];

export interface Place {
  area: RaceArea;
  square: number;
}

/** What the view's `board` leaves open. */
export interface Proportions {
  /** Across the track. */
  squareWidth: number;
  /** From the centre to the end of a lane. */
  homeRadius: number;
  isClockwise: boolean;
  outside(layout: Layout, side: number, piece: number): Point;
  home(layout: Layout, side: number, piece: number): Point;
  /** Where a piece reaches home, if it is then put somewhere else. */
  finish?: Point;
}

/** A side is a quarter of the board, with its colour and shape. A table of two or three leaves some empty. */
export const SIDES = [0, 1, 2, 3];
const FRAME = 0.3;
const CUT = 0.3;

/** The board is turned so that the lane of `ownSeat` is at the bottom. */
export class Layout {
  /** From the centre to the end of an arm. */
  readonly radius: number;
  /** With the frame. */
  readonly width: number;
  readonly squaresASide: number;

  constructor(
    readonly board: RaceBoard,
    readonly proportions: Proportions,
    private readonly ownSeat: number,
  ) {
    this.radius = proportions.homeRadius + board.laneSquares + 1;
    this.width = 2 * (this.radius + FRAME);
    this.squaresASide = board.trackSquares / SIDES.length;
  }

  get squares(): number[] {
    return Array.from({ length: this.board.trackSquares }, (_, index) => index + 1);
  }

  get laneSquares(): number[] {
    return this.squares.slice(0, this.board.laneSquares);
  }

  sideOfSquare(square: number): number {
    return Math.floor((square - 1) / this.squaresASide);
  }

  sideOf(seat: number): number {
    return this.sideOfSquare(this.board.starts[seat] ?? 1);
  }

  /** A point is given as if the side's lane were at the bottom, and its yard to the right. */
  turned(side: number, point: Point): Point {
    let [x, y] = point;
    for (let turn = 0; turn < this.#turns(side); turn++) [x, y] = [y, -x];
    return [this.proportions.isClockwise ? -x : x, y];
  }

  /** The same, for an SVG element. */
  transform(side: number): string {
    return `scale(${this.proportions.isClockwise ? -1 : 1} 1) rotate(${-90 * this.#turns(side)})`;
  }

  /** From the middle of a side's yard, as the player sees it. */
  yard(side: number, [right, down]: Point = [0, 0]): Point {
    const middle = (this.radius + 1.5 * this.proportions.squareWidth) / 2;
    const [x, y] = this.turned(side, [middle, middle]);
    return [x + right, y + down];
  }

  lane(side: number, square: number): Point {
    return this.turned(side, [0, this.radius - 0.5 - square]);
  }

  /** A side's squares go in along one arm, and out along the next to its tip. `outwards` is across the track. */
  track(square: number, outwards = 0): Point {
    const left = this.squaresASide - 1 - ((square - 1) % this.squaresASide);
    const gone = this.squaresASide - left;
    const across = (left ? this.proportions.squareWidth : 0) + outwards - (this.isCut(square) ? CUT : 0);
    const along = this.radius + 0.5 - Math.max(1, Math.min(gone, left));
    return this.turned(this.sideOfSquare(square), gone <= left ? [across, along] : [along, across]);
  }

  /** Where two arms meet on a square each, the diagonal between them cuts both. */
  isCut(square: number): boolean {
    return Math.abs((square % this.squaresASide) - this.squaresASide / 2) === 0.5;
  }

  /** `aside` makes room for others on the same square. */
  spot(seat: number, piece: number, { area, square }: Place, aside = 0): Point {
    const side = this.sideOf(seat);
    if (area === RaceArea.TRACK) return this.track(square, aside);
    if (area === RaceArea.LANE) return this.turned(side, [aside, this.radius - 0.5 - square]);
    return this.proportions[area === RaceArea.HOME ? "home" : "outside"](this, side, piece);
  }

  /** Where a walking piece lands. */
  landing(seat: number, piece: number, place: Place, aside = 0): Point {
    return (place.area === RaceArea.HOME && this.proportions.finish) || this.spot(seat, piece, place, aside);
  }

  /** For a piece that is not home. */
  placeAt(seat: number, step: number): Place {
    const { starts, turnings, trackSquares } = this.board;
    const start = starts[seat] ?? 1;
    const lastOnTrack = ((turnings[seat] ?? 0) - start + trackSquares) % trackSquares;
    if (step < 0) return { area: RaceArea.OUTSIDE, square: 0 };
    if (step > lastOnTrack) return { area: RaceArea.LANE, square: step - lastOnTrack };
    return { area: RaceArea.TRACK, square: ((start - 1 + step) % trackSquares) + 1 };
  }

  #turns(side: number): number {
    return (side - this.sideOf(this.ownSeat) + SIDES.length) % SIDES.length;
  }
}

export const translation = ([x, y]: Point) => `translate(${x} ${y})`;
