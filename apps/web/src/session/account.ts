/** Signing in, and what every screen needs to know from then on. */

import { signal } from "@preact/signals";
import { balances, type GameOffer } from "@tapete/sdk";
import type { Balance } from "@tapete/sdk/protos/v1/wallet";
import { tellError } from "../ui/Toasts";
import { client, keepFollowing } from "./client";

export const offers = signal<GameOffer[]>([]);
export const balance = signal<Balance>();

export async function signIn(): Promise<void> {
  await client.signInGuest();
  offers.value = await client.games();
  keepFollowing(
    () => balances(client),
    (latest) => {
      balance.value = latest;
    },
  ).catch(tellError);
}
