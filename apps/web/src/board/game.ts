/** What each game's module gives. A board is a function of a view, its legal moves and a callback. */

import type { GameEvent } from "@tapete/sdk";
import type { ComponentType } from "preact";
import type { Moves } from "./moves";

export interface BoardProps<View> {
  view: View;
  /** What can be played now. There are none for a spectator, or in a replay. */
  moves: Moves;
  /** Takes any move, so that touching a piece which cannot be played tells why. */
  play(move: string): void;
  /** Those that led to this view. */
  events: GameEvent[];
  /** What the events ended, such as a trick, is to be shown in place of what follows it. */
  isLooking: boolean;
}

export interface Game<View> {
  Board: ComponentType<BoardProps<View>>;
  /** Why the match ended as it did, shown under its scores. */
  Why?: ComponentType<{ view: View }>;
}

type Named<Name> = Extract<GameEvent, { $typeName: `tapete.games.v1.${Name & string}` }>;
type EventName = GameEvent["$typeName"] extends `tapete.games.v1.${infer Name}` ? Name : never;

export function eventsNamed<Name extends EventName>(events: GameEvent[], name: Name): Named<Name>[] {
  return events.filter((event): event is Named<Name> => event.$typeName === `tapete.games.v1.${name}`);
}
