/** Taking a game's own view or events out of the messages that carry any game's. */

import type { Event, View } from "../gen/tapete/games/v1/games_pb.js";
import type { Update } from "../gen/tapete/v1/table_pb.js";

/** Any game's view. Tell them apart by `$typeName`. A plug-in's is a `google.protobuf.Any`. */
export type GameView = NonNullable<View["game"]["value"]>;

type Family = Exclude<Event["family"], { case: "plugIn" | undefined }>["value"];

/** Any built-in game's event. Tell them apart by `$typeName`. */
export type GameEvent = NonNullable<Family["kind"]["value"]>;

/** Undefined if the update has no view, or one that is newer than this SDK. It also takes one of a replay's `views`. */
export function viewOf(update: Update | View): GameView | undefined {
  return ("game" in update ? update : update.view)?.game.value;
}

/** Those that are newer than this SDK are left out, and so are a plug-in's own: see `plugInEventsOf`. */
export function eventsOf(update: Update): GameEvent[] {
  return update.events.flatMap(({ family }) =>
    family.case === "plugIn" ? [] : (family.value?.kind.value ?? []),
  );
}
