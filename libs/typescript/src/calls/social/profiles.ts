/** What players see of each other. */

import type { Client } from "../../client.js";
import { type GetProfileResponse, type Profile, ProfileService } from "../../gen/tapete/v1/profiles_pb.js";

const MOST_PROFILES = 200;

/** With the player's results. By default, your own. */
export function profile(client: Client, playerId = ""): Promise<GetProfileResponse> {
  return client.call(ProfileService.method.getProfile, { playerId });
}

/** Names and avatars, by player id. Unknown players are left out. */
export async function profiles(client: Client, players: Iterable<string>): Promise<Map<string, Profile>> {
  const found = new Map<string, Profile>();
  for (const wanted = [...players]; wanted.length; ) {
    const page = await client.call(ProfileService.method.getProfiles, {
      playerIds: wanted.splice(0, MOST_PROFILES),
    });
    for (const each of page.profiles) found.set(each.playerId, each);
  }
  return found;
}

export async function setAvatar(client: Client, avatarId: number): Promise<void> {
  await client.call(ProfileService.method.setAvatar, { avatarId });
}

/** For an operator. */
export async function resetName(client: Client, playerId: string, why: string): Promise<void> {
  await client.call(ProfileService.method.resetName, { playerId, why });
}
