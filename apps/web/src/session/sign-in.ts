/** Who the player is: a guest, or the owner of one of the operator's accounts. */

import { signal } from "@preact/signals";
import { account, matches, signInWithJwt, TapeteError } from "@tapete/sdk";
import { AccountService } from "@tapete/sdk/protos/v1/accounts";
import { tellError } from "../ui/Toasts";
import { client, isPassing } from "./client";
import { arrival, DEVICE_SECRET, keepSession, keptSession } from "./credentials";
import { deviceStore } from "./storage";

/** A JWT that would change who the player is, and so awaits their choice. */
export const offeredJwt = signal<{ jwt: string; canLink: boolean }>();

export const reasonOf = (error: unknown) => (error instanceof TapeteError ? error.reason : "");

/** Gives the client a player, or throws why there is none. */
export async function authenticate(): Promise<void> {
  if (arrival.jwt) await receive(arrival.jwt).catch((error) => tellError(unlessPassing(error)));
  arrival.jwt = null;
  const { player, token, jwt, isDeleted } = keptSession();
  if (isDeleted) throw deleted();
  try {
    await (jwt ? signInWithJwt(client, jwt) : client.signInGuest());
  } catch (error) {
    const reason = reasonOf(error);
    if (!(player && token && ["JWT_EXPIRED", "JWT_INVALID", "PLAYER_SUSPENDED"].includes(reason)))
      throw error;
    Object.assign(client, { token, playerId: player });
    const { suspended } = await account(client).catch((refusal) => {
      unlessPassing(refusal);
      Object.assign(client, { token: "", playerId: "" });
      throw error;
    });
    if (suspended) throw new TapeteError("PERMISSION_DENIED", "PLAYER_SUSPENDED", "It is suspended.");
  }
  // The server takes a deleted player's credential for a newcomer's.
  if (player && player !== client.playerId) throw deleted();
  keepSession({ player: client.playerId, token: client.token, jwt });
}

/** From the next start, the player is this JWT's. A guest stays on the device, for after signing out. */
export async function adopt(jwt: string, { isLinked }: { isLinked: boolean }): Promise<void> {
  const session = await sessionFor(jwt);
  if (isLinked && !keptSession().jwt) deviceStore.removeItem(DEVICE_SECRET);
  keepSession({ player: session?.playerId, token: session?.token, jwt });
}

/** The device secret of a guest who has linked an account goes too, since it would sign them in again. */
export function signOut(): void {
  if (!keptSession().jwt) deviceStore.removeItem(DEVICE_SECRET);
  startAnew();
}

export function startAnew(): void {
  keepSession({});
  location.replace("/");
}

/** It uses a JWT without asking only if that loses the player nothing, and never links one. */
async function receive(jwt: string): Promise<void> {
  const before = await currentPlayer();
  const ask = (canLink: boolean) => {
    offeredJwt.value = { jwt, canLink };
  };
  // Signing in would give the account a player of its own, after which no guest could be linked to it.
  if (before && !before.linked && (!arrival.wasAskedFor || (await hasPlayed()))) return ask(true);
  if (before?.linked) {
    const isSame = (await sessionFor(jwt))?.playerId === before.playerId;
    if (isSame && !keptSession().jwt) return;
    if (!isSame && !arrival.wasAskedFor) return ask(false);
  }
  await adopt(jwt, { isLinked: Boolean(before?.linked) });
}

async function currentPlayer(): Promise<{ playerId?: string; linked: boolean } | undefined> {
  const { jwt, player, isDeleted } = keptSession();
  if (jwt) return { playerId: player, linked: true };
  if (isDeleted || !deviceStore.getItem(DEVICE_SECRET)) return undefined;
  try {
    await client.signInGuest();
    return await account(client);
  } catch (error) {
    unlessPassing(error);
    return undefined;
  }
}

/** It leaves the client as it is. Undefined for an account that is suspended. */
async function sessionFor(jwt: string) {
  try {
    return (await client.call(AccountService.method.signInWithJwt, { jwt }, { anonymous: true })).session;
  } catch (error) {
    if (reasonOf(error) === "PLAYER_SUSPENDED") return undefined;
    throw error;
  }
}

const hasPlayed = async () => !(await matches(client).next()).done;
const deleted = () => new TapeteError("PERMISSION_DENIED", "ACCOUNT_DELETED", "It has been deleted.");

/** Throws an outage, after which all is tried again, and gives back a refusal. */
function unlessPassing(error: unknown): unknown {
  if (isPassing(error)) throw error;
  return error;
}
