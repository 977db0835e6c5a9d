/** Holding a checked match to the public log, and the log to the last checkpoint that this device saw. */

import { TapeteError } from "@tapete/sdk";
import { type CheckedLog, isCheckpoint, prove, Unverified } from "@tapete/sdk/checking";
import { client } from "../../session/client";
import { deviceStore } from "../../session/storage";
import { fairness } from "../../words/fairness";

export type InPublicLog = { proved: string[]; unproved: string[]; proof?: string } | { problem: string };

const KEY = "tapete-web:1:checkpoint";

/** The checkpoint that the log must extend. One that it does not extend stays, as evidence. */
export function keptCheckpoint(): string {
  const kept = deviceStore.getItem(KEY) ?? "";
  return isCheckpoint(kept) ? kept : "";
}

export async function inPublicLog(log: CheckedLog, keys: Uint8Array[]): Promise<InPublicLog> {
  const since = keptCheckpoint();
  try {
    const { hasOpening, isNewOrigin, otherSigners, checkpoint, text } = await prove(client, log, {
      keys,
      since,
    });
    deviceStore.setItem(KEY, checkpoint);
    return {
      proof: text,
      proved: [
        hasOpening ? fairness.bothLogged() : fairness.sealLogged(),
        ...(since && !isNewOrigin ? [fairness.onlyGrown()] : []),
      ],
      unproved: [
        ...(isNewOrigin ? [fairness.restored()] : []),
        otherSigners.length ? fairness.cosigned({ names: otherSigners.join(", ") }) : fairness.notCosigned(),
      ],
    };
  } catch (error) {
    if (error instanceof Unverified) return { problem: error.message };
    if (!(error instanceof TapeteError)) throw error;
    return {
      proved: [],
      unproved: [error.reason === "BEFORE_THE_LOG" ? fairness.tooOld() : fairness.noProof()],
    };
  }
}
