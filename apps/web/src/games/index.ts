/** Finding a game's board. Each is the default export of `FAMILY/ID.game.tsx`, and is a download of its own. */

import type { GameView } from "@tapete/sdk";
import type { Game } from "../board/game";

const MODULES = import.meta.glob<Game<GameView>>("./*/*.game.tsx", { import: "default" });

/** A variant that has no module is drawn as its parent, and a plug-in on the plain table. */
export function loadGame(id: string): Promise<Game<GameView>> {
  const named = (name: string) =>
    Object.entries(MODULES).find(([path]) => path.endsWith(`/${name}.game.tsx`))?.[1];
  const load = named(id) ?? named(id.replace(/(-express|60|75|90)$/, "")) ?? named("plug-in");
  return load ? load() : Promise.reject(new RangeError(`There is no board for ${id}.`));
}
