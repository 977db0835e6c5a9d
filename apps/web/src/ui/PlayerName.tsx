/** Other players' names. */

import { profiles } from "@tapete/sdk";
import { client } from "../session/client";
import { common } from "../words/common";
import { lookup } from "./lookup";

export const { get: profileOf, forget: forgetProfile } = lookup((players) => profiles(client, players));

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
