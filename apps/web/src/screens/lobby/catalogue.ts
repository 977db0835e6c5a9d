/** The games on offer, as the lobby names, orders and counts them. */

import type { GameOffer, Queue } from "@tapete/sdk";
import { client } from "../../session/client";
import { offers } from "../../session/offers";
import { lobby } from "../../words/screens/lobby";
import { usePolled } from "./live";

const OFFERS_POLL_MS = 30_000;

const FAMILIES = {
  tricks: ["brisca", "tute", "guinyot", "belote", "hearts", "spades"],
  melds: ["chinchon", "chinchon-express", "remigio"],
  cards: ["mus", "escoba", "cinquillo", "draw2"],
  boards: ["domino", "domino-express", "ludo", "horses"],
  luck: ["bingo90", "bingo75", "bingo60", "blackjack"],
  wits: ["solitaire", "memory", "simon", "dobble"],
};

export type Family = keyof typeof FAMILIES | "others";

export const offerOf = (game: string) => offers.value.find(({ id }) => id === game);
export const stakeName = (stake: bigint) => (stake ? lobby.stake({ stake }) : lobby.free());
export const isSolo = ({ seats }: GameOffer) => seats.at(-1) === 1;

export function familyOf(game: string): Family {
  return (Object.entries(FAMILIES).find(([, games]) => games.includes(game))?.[0] ?? "others") as Family;
}

/** Those that have a game on offer. Plug-ins come last. */
export function families(): { family: Family; games: GameOffer[] }[] {
  const others = offers.value.map(({ id }) => id).filter((id) => familyOf(id) === "others");
  return Object.entries({ ...FAMILIES, others })
    .map(([family, ids]) => ({ family: family as Family, games: ids.flatMap((id) => offerOf(id) ?? []) }))
    .filter(({ games }) => games.length);
}

export function seatCounts({ seats }: GameOffer): string {
  const [low = 0, high = 0] = [seats[0], seats.at(-1)];
  return low === high ? lobby.players({ count: low }) : lobby.playerRange({ low, high });
}

export function playersIn(queues: Queue[] | undefined, fits: (queue: Queue) => boolean): number {
  return (queues ?? []).filter(fits).reduce((count, { players }) => count + players, 0);
}

/** Keeps `offers` fresh, since the operator may pause or resume a game. */
export function useFreshOffers(): void {
  usePolled(
    async () => {
      offers.value = await client.games();
    },
    [],
    OFFERS_POLL_MS,
  );
}
