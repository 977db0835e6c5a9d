/** The games that the server offers. They are filled in on signing in. */

import { signal } from "@preact/signals";
import type { GameOffer } from "@tapete/sdk";
import { words } from "../words";

export const offers = signal<GameOffer[]>([]);

/** A plug-in has only the name that the server gives it. */
export const gameName = (game: string) => words.game(game, offers.value.find(({ id }) => id === game)?.name);
