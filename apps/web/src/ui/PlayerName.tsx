/** Other players' names. All that a screen asks for are fetched in one call. */

import { signal } from "@preact/signals";
import { type Profile, profiles } from "@tapete/sdk";
import { client } from "../session/client";
import { common } from "../words/common";

const KEPT_MS = 60_000;

const known = signal<ReadonlyMap<string, Profile | undefined>>(new Map());
const askedAt = new Map<string, number>();
const wanted = new Set<string>();

/** Undefined until it has come, and for a player who is gone. A component that calls this is drawn again then. */
export function profileOf(player: string): Profile | undefined {
  if (player && Date.now() - (askedAt.get(player) ?? 0) > KEPT_MS) {
    askedAt.set(player, Date.now());
    if (!wanted.size) setTimeout(fetchWanted);
    wanted.add(player);
  }
  return known.value.get(player);
}

/** After a player's name or avatar has changed. Whatever shows them is drawn again. */
export function forgetProfile(player: string): void {
  askedAt.delete(player);
  profileOf(player);
}

/** A house bot has no id. One who has no name goes by the start of theirs. */
export function nameOf(player: string): string {
  if (!player) return common.bot();
  return profileOf(player)?.displayName || common.guest({ id: player.slice(0, 4).toUpperCase() });
}

/** A link to the player's page. */
export function PlayerName({ id }: { id: string }) {
  const name = <bdi>{nameOf(id)}</bdi>;
  return id ? (
    <a class="player-name" href={`/players/${id}`}>
      {name}
    </a>
  ) : (
    name
  );
}

async function fetchWanted(): Promise<void> {
  const players = [...wanted];
  wanted.clear();
  try {
    const found = await profiles(client, players);
    known.value = new Map([...known.value, ...players.map((each) => [each, found.get(each)] as const)]);
  } catch {
    for (const player of players) askedAt.delete(player); // the next drawing asks again
  }
}
