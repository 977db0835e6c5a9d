/** A player's account: signing in with the operator's JWT, names, blocks and deletion. */

import { type Client, DEVICE_SECRET } from "../client.js";
import { type Account, AccountService } from "../gen/tapete/v1/accounts_pb.js";
import { SavedSeat } from "../play/saved-seat.js";
import { present } from "./fields.js";

const MOST_NAMES = 200;

/** Pass a function that fetches a fresh JWT, and the client stays signed in after this one has expired. */
export function signInWithJwt(client: Client, jwt: string | (() => Promise<string>)): Promise<void> {
  return client.keepSignedIn(async () => {
    const request = { jwt: typeof jwt === "string" ? jwt : await jwt() };
    return (await client.call(AccountService.method.signInWithJwt, request, { anonymous: true })).session;
  });
}

/** From now on that account's JWTs sign in as this guest. */
export async function linkAccount(client: Client, jwt: string): Promise<Account> {
  return present((await client.call(AccountService.method.linkAccount, { jwt })).account);
}

export async function account(client: Client): Promise<Account> {
  return present((await client.call(AccountService.method.getAccount, {})).account);
}

export async function setDisplayName(client: Client, displayName: string): Promise<Account> {
  return present((await client.call(AccountService.method.setDisplayName, { displayName })).account);
}

/** By player id. Those who have no name are left out. */
export async function displayNames(
  client: Client,
  players: Iterable<string>,
): Promise<Record<string, string>> {
  const wanted = [...players];
  const names: Record<string, string> = {};
  while (wanted.length) {
    const playerIds = wanted.splice(0, MOST_NAMES);
    Object.assign(
      names,
      (await client.call(AccountService.method.getDisplayNames, { playerIds })).displayNames,
    );
  }
  return names;
}

export async function block(client: Client, playerId: string): Promise<void> {
  await client.call(AccountService.method.blockPlayer, { playerId });
}

export async function unblock(client: Client, playerId: string): Promise<void> {
  await client.call(AccountService.method.unblockPlayer, { playerId });
}

export async function blocked(client: Client): Promise<string[]> {
  const players: string[] = [];
  for await (const page of client.pages(AccountService.method.listBlockedPlayers, {})) {
    players.push(...page.playerIds);
  }
  return players;
}

/** For good. A player's own secret and seat leave the storage. Only an operator names a player, and says why. */
export async function deleteAccount(client: Client, playerId = "", why = ""): Promise<void> {
  await client.call(AccountService.method.deleteAccount, { playerId, why });
  if (!client.playerId) return;
  client.stopSigningIn(); // that would make a new player
  SavedSeat.load(client)?.forget();
  client.records?.remove(DEVICE_SECRET);
}
