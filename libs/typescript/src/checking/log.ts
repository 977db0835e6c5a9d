/** What can be checked of a finished log by itself, short of replaying the rules. */

import { chainKey, entryHash, hashOf, isSignedBy, matchSeed } from "./hashes.js";
import { notALog, readLog, type SealedLog, Unverified } from "./records.js";

export interface CheckedLog extends SealedLog {
  /** One a seat, in hex. Empty for a seat that revealed none. */
  seeds: string[];
  /** What all of the match's chance derives from, in hex. */
  matchSeed: string;
}

/** Checks a log's commitment, seeds, chain and seal. `keys` are the operator's public keys. Throws Unverified. */
export function checkLog(lines: string, keys: Iterable<Uint8Array>): CheckedLog {
  const log = readLog(lines);
  const { entries, opening, result, seal } = log;
  if (hashOf(result.secret) !== opening.commitment) {
    throw new Unverified("wrong_commitment", "The secret is not the one that the opening commits to.");
  }
  const seeds = seedsOf(log);
  checkChain(log);
  const last = entries.at(-1);
  if (!(seal.seq === last?.seq && seal.at === last.at && seal.hash === last.hash && isSignedBy(seal, keys))) {
    throw new Unverified("bad_seal", "The log is not sealed by any of the operator's keys.");
  }
  return { ...log, seeds, matchSeed: matchSeed(result.secret, seal.table, seeds) };
}

function seedsOf({ entries, opening }: SealedLog): string[] {
  const start = entries.find(({ kind }) => kind === "start");
  const seeds = new Map<number, string>();
  for (const { seq, seat, data } of entries.filter(({ kind }) => kind === "ready")) {
    const seed = String(data);
    if (seeds.has(seat) || (start && seq > start.seq)) {
      throw new Unverified("bad_entry", `Entry ${seq} gives a seed twice, or after the start.`);
    }
    if ((seed && hashOf(seed)) !== opening.seats[seat]?.seed_hash) {
      throw new Unverified(
        "wrong_seed",
        `The seed in entry ${seq} is not the one that its seat committed to.`,
      );
    }
    seeds.set(seat, seed);
  }
  return opening.seats.map((_, seat) => seeds.get(seat) ?? "");
}

function checkChain({ entries, result, seal }: SealedLog): void {
  const key = chainKey(result.secret, seal.table);
  entries.forEach((entry, index) => {
    const before = entries[index - 1];
    if (entry.seq !== index + 1) {
      throw new Unverified("broken_chain", `Entry ${index + 1} is missing, or out of place.`);
    }
    if (entry.at < (before?.at ?? 0)) {
      throw new Unverified("time_runs_back", `Entry ${entry.seq} is dated before the one that it follows.`);
    }
    let hash: string;
    try {
      hash = entryHash(key, before?.hash ?? "", entry);
    } catch {
      throw notALog();
    }
    if (hash !== entry.hash)
      throw new Unverified("broken_chain", `Entry ${entry.seq} does not have its hash.`);
  });
}
