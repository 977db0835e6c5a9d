/** Signing in, and what every screen needs to know from then on. */

import { signal } from "@preact/signals";
import { account, balances, deleteAccount, type TapeteError } from "@tapete/sdk";
import type { Balance } from "@tapete/sdk/protos/v1/wallet";
import { tellError } from "../ui/Toasts";
import { client, keepFollowing } from "./client";
import { DEVICE_SECRET, keepSession, keptSession } from "./credentials";
import { followInbox } from "./inbox";
import { offers } from "./offers";
import { authenticate, reasonOf } from "./sign-in";
import { deviceStore } from "./storage";

export type Lockout = "noGuests" | "expired" | "suspended" | "deleted";

const LOCKOUTS: Record<string, Lockout> = {
  GUESTS_NOT_ALLOWED: "noGuests",
  JWT_EXPIRED: "expired",
  JWT_INVALID: "expired",
  JWT_SIGN_IN_OFF: "expired",
  TOKEN_EXPIRED: "expired",
  TOKEN_INVALID: "expired",
  PLAYER_SUSPENDED: "suspended",
  ACCOUNT_DELETED: "deleted",
  PLAYER_CHANGED: "deleted",
};

export const balance = signal<Balance>();
/** Why the player cannot use the app. */
export const lockout = signal<Lockout>();
/** When their suspension ends by itself, or 0. */
export const suspendedUntil = signal(0n);

/** Tells whether there is a player who may have a seat. A suspended one can finish their match. */
export async function signIn(): Promise<boolean> {
  await authenticate().catch(lockOut);
  if (!client.token || (lockout.value && lockout.value !== "suspended")) return false;
  offers.value = await client.games();
  if (lockout.value) return true;
  const takeBalance = (latest: Balance) => {
    balance.value = latest;
  };
  keepFollowing(() => balances(client), takeBalance)
    .catch(lockOut)
    .catch(tellError);
  followInbox().catch(() => {}); // its own screen says what is wrong
  return true;
}

/** A guest's token is renewed, but an account's runs out, and no open stream tells of that. */
export function checkSession(): void {
  if (!keptSession().jwt || lockout.value) return;
  account(client)
    .catch(lockOut)
    .catch(() => {});
}

export async function deleteOwnAccount(): Promise<void> {
  // The SDK forgets the device secret, which beside a JWT is that of another player.
  const guest = keptSession().jwt && deviceStore.getItem(DEVICE_SECRET);
  await deleteAccount(client);
  if (guest) deviceStore.setItem(DEVICE_SECRET, guest);
  keepSession({ isDeleted: true });
  location.replace("/");
}

/** Throws any error that is not about who the player is. */
function lockOut(error: unknown): void {
  const found = LOCKOUTS[reasonOf(error)];
  if (!found) throw error;
  lockout.value = found;
  if (found === "suspended") learnEndOfSuspension(error as TapeteError).catch(() => {});
}

/** A refused sign-in says when, but a stream that the suspension has ended does not. */
async function learnEndOfSuspension({ metadata }: TapeteError): Promise<void> {
  suspendedUntil.value = BigInt(metadata.until_ms ?? (await account(client)).suspendedUntilMs);
}
