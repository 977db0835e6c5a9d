/** Holding a match's log to what this device saw, while it still knows, and keeping the verdict for later. */

import type { Table } from "@tapete/sdk";
import { client } from "../../session/client";
import { deviceStore } from "../../session/storage";
import { tell } from "../../ui/Toasts";

export type Witnessed = { hash: string; receipts: number; usedOwnSeed: boolean } | { problem: string };

const KEY = "tapete-web:1:witnessed";
const MOST_KEPT = 200;

const underWay = new Map<string, Promise<void>>();

/** Whatever in the store is damaged is left out. */
function kept(): [string, Witnessed][] {
  try {
    return JSON.parse(deviceStore.getItem(KEY) ?? "[]").filter(isVerdict);
  } catch {
    return [];
  }
}

function isVerdict(entry: unknown): boolean {
  const [id, verdict] = Array.isArray(entry) ? entry : [];
  const { hash, receipts, usedOwnSeed, problem } = verdict ?? {};
  const isPass =
    /^[0-9a-f]{64}$/.test(hash) && Number.isInteger(receipts) && typeof usedOwnSeed === "boolean";
  return typeof id === "string" && (problem === undefined ? isPass : typeof problem === "string");
}

/** For a seat's table that has ended. If the log cannot be fetched, nothing is kept. */
export function witness(table: Table): void {
  underWay.set(table.id, check(table).catch(console.warn));
}

export async function witnessed(tableId: string): Promise<Witnessed | undefined> {
  await underWay.get(tableId);
  return kept().find(([id]) => id === tableId)?.[1];
}

async function check(table: Table): Promise<void> {
  if (kept().some(([id]) => id === table.id)) return;
  const { verify, Unverified } = await import("@tapete/sdk/checking");
  const verdict = await verify(client, table).then(
    ({ seal, receipts, usedOwnSeed }) => ({ hash: seal.hash, receipts, usedOwnSeed }),
    (error) => (error instanceof Unverified ? { problem: error.message } : Promise.reject(error)),
  );
  if ("problem" in verdict) tell((await import("../../words/fairness")).fairness.failed());
  deviceStore.setItem(KEY, JSON.stringify([...kept(), [table.id, verdict]].slice(-MOST_KEPT)));
}
