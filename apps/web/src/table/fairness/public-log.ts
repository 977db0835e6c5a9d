/** Holding a checked match to the public log, and the log to the last checkpoint that this device saw. */

import { TapeteError } from "@tapete/sdk";
import { type CheckedLog, isCheckpoint, prove, Unverified } from "@tapete/sdk/checking";
import { client } from "../../session/client";
import { deviceStore } from "../../session/storage";
import { fairness } from "../../words/fairness";

export type InPublicLog = { evidence?: string } & (
  | { proved: string[]; unproved: string[]; proof?: string }
  | { problem: string }
);

const KEY = "tapete-web:1:checkpoint";
const MOST_ORIGINS = 8;
const BETWEEN = "\n\n\n";

/** The last checkpoint of each origin, latest first. A restore, or a log that does not extend one, leaves it as evidence. */
function keptCheckpoints(): string[] {
  return (deviceStore.getItem(KEY) ?? "").split(BETWEEN).filter(isCheckpoint);
}

const evidence = () =>
  keptCheckpoints()
    .map((each) => `${each.trim()}\n`)
    .join("\n");

export async function inPublicLog(log: CheckedLog, keys: Uint8Array[]): Promise<InPublicLog> {
  const kept = keptCheckpoints();
  try {
    let proved = await prove(client, log, { keys, since: kept[0] ?? "" });
    const since = kept.find((each) => each.startsWith(`${proved.origin}\n`));
    if (since && proved.isNewOrigin) proved = await prove(client, log, { keys, since });
    const { hasOpening, isNewOrigin, otherSigners, checkpoint, text } = proved;
    const latest = [checkpoint, ...kept.filter((each) => each !== since)].slice(0, MOST_ORIGINS);
    deviceStore.setItem(KEY, latest.map((each) => each.trim()).join(BETWEEN));
    return {
      proof: text,
      ...(latest.length > 1 && { evidence: evidence() }),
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
    if (error instanceof Unverified) return { problem: error.message, evidence: evidence() };
    if (!(error instanceof TapeteError)) throw error;
    return {
      proved: [],
      unproved: [error.reason === "BEFORE_THE_LOG" ? fairness.tooOld() : fairness.noProof()],
    };
  }
}
