/** What Ludo and Horses each tell the table that they share. */

import type { RaceBoard, RaceChoice, RacePieces } from "@tapete/sdk/protos/games/v1/race";
import type { ComponentType } from "preact";
import type { Layout, Proportions } from "./layout";

export interface RaceView {
  scores: number[];
  pieces: RacePieces[];
  rolls: number;
  board?: RaceBoard;
  choices: RaceChoice[];
}

export interface Race {
  kind: "piece" | "horse";
  proportions: Proportions;
  /** The empty board, in the units of its layout. */
  Art: ComponentType<{ layout: Layout }>;
}

/** The player's part in the turn. */
export interface Turn {
  /** Those of `chosen`, if there is one. None unless it is the player's turn. */
  choices: RaceChoice[];
  /** A piece that can go two ways, and waits to be told which. */
  chosen: number | undefined;
  canMove(piece: number): boolean;
  touch(piece: number): void;
  play(move: string): void;
}
