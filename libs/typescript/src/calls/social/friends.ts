/** A player's friends, and what they are doing. */

import type { Client } from "../../client.js";
import {
  type Friend,
  FriendService,
  FriendState,
  type RecentOpponent,
  type RequestFriendResponse,
} from "../../gen/tapete/v1/friends_pb.js";
import { LONG_SILENCE_MS } from "../../transport/connection.js";

export { type Friend, FriendState, PresenceState } from "../../gen/tapete/v1/friends_pb.js";

const { method } = FriendService;

/** By which others can ask to be this player's friend. */
export async function friendCode(client: Client): Promise<string> {
  return (await client.call(method.getFriendCode, {})).code;
}

export async function renewFriendCode(client: Client): Promise<string> {
  return (await client.call(method.renewFriendCode, { oldCode: await friendCode(client) })).code;
}

/** Latest first. */
export async function* recentOpponents(client: Client): AsyncGenerator<RecentOpponent, void> {
  for await (const page of client.pages(method.listRecentOpponents, { pageSize: 200 })) {
    yield* page.opponents;
  }
}

/** By their friend code, or by the id of a recent opponent. */
export function requestFriend(
  client: Client,
  whom: { code: string } | { playerId: string },
): Promise<RequestFriendResponse> {
  return client.call(method.requestFriend, {
    whom: "code" in whom ? { case: "code", value: whom.code } : { case: "playerId", value: whom.playerId },
  });
}

export async function acceptFriendRequest(client: Client, playerId: string): Promise<void> {
  await client.call(method.acceptFriendRequest, { playerId });
}

export async function declineFriendRequest(client: Client, playerId: string): Promise<void> {
  await client.call(method.declineFriendRequest, { playerId });
}

export async function withdrawFriendRequest(client: Client, playerId: string): Promise<void> {
  await client.call(method.withdrawFriendRequest, { playerId });
}

export async function removeFriend(client: Client, playerId: string): Promise<void> {
  await client.call(method.removeFriend, { playerId });
}

/** Friends and open requests. */
export async function* friends(client: Client): AsyncGenerator<Friend, void> {
  for await (const page of client.pages(method.listFriends, { pageSize: 200 })) {
    yield* page.friends;
  }
}

/** The whole list by player id, at once and after each change or reconnection. The player is online meanwhile. */
export async function* watchFriends(
  client: Client,
  signal?: AbortSignal,
): AsyncGenerator<Map<string, Friend>, void> {
  const known = new Map<string, Friend>();
  const options = { signal, silenceMs: LONG_SILENCE_MS };
  for await (const news of client.follow(method.watchFriends, () => ({}), options)) {
    if (news.whole) known.clear();
    for (const friend of news.friends) {
      if (friend.state === FriendState.UNSPECIFIED) known.delete(friend.playerId);
      else known.set(friend.playerId, friend);
    }
    if (news.whole || news.friends.length > 0) yield new Map(known);
  }
}

export async function isPresenceHidden(client: Client): Promise<boolean> {
  return (await client.call(method.listFriends, { pageSize: 1 })).presenceHidden;
}

export async function setPresenceHidden(client: Client, hidden: boolean): Promise<void> {
  await client.call(method.setPresenceHidden, { hidden });
}
