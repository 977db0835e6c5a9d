/** A player's proof that a match is in the public log, and that the log has only grown: c2sp.org/tlog-proof. */

import { base64Decode } from "@bufbuild/protobuf/wire";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Client } from "../../client.js";
import { PublicLogService } from "../../gen/tapete/v1/public_log_pb.js";
import { canonical } from "../hashes.js";
import type { CheckedLog } from "../log.js";
import { keysOfServer, type Witnessed } from "../match.js";
import { Unverified } from "../records.js";
import {
  type Checkpoint,
  cosignedAt,
  HASH,
  hexOf,
  isSignedByLog,
  readCheckpoint,
  readWitnessKey,
  SIZE,
} from "./checkpoints.js";
import { isConsistent, isIncluded } from "./merkle.js";

export interface Proved {
  table: string;
  sealHash: string;
  /** Only a staked or a tournament's table has a leaf for its opening. */
  hasOpening: boolean;
  origin: string;
  size: number;
  /** By the name of each witness that was asked for: when it cosigned, in seconds since 1970. */
  witnessed: Record<string, number>;
  /** The other names under which it is signed. Nothing has checked those signatures. */
  otherSigners: string[];
  /** Keep it, and pass it as `since` next time. */
  checkpoint: string;
  /** The proof, which `checkProof` checks with no server. */
  text: string;
  /** The log was restored since `since`, and so does not extend it. Show both checkpoints to an auditor. */
  isNewOrigin: boolean;
}

export interface ProveOptions {
  /** The operator's published public keys. Without them, the server is asked for its own. */
  keys?: Iterable<Uint8Array>;
  /** Verifier keys. It waits up to 30 seconds until each has cosigned. */
  witnesses?: string[];
  /** The last checkpoint that this player saw. */
  since?: string;
}

interface Proof {
  leaf: { table: string; hash: string };
  entry: string;
  index: number;
  hashes: string[];
  checkpoint: Checkpoint;
  opening: Proof | undefined;
}

const PROOF = new RegExp(
  `^c2sp\\.org/tlog-proof@v1\\nextra (\\S+)\\nindex ${SIZE}\\n((?:${HASH}\\n){0,63})\\n(.*)$`,
  "s",
);
const [ASK_AGAIN_MS, MOST_ASKS] = [500, 60];

/** Fetches and checks the proof for a match that this client saw end, or whose log it has checked. Throws Unverified. */
export async function prove(
  client: Client,
  match: Witnessed | CheckedLog,
  { keys, witnesses = [], since }: ProveOptions = {},
): Promise<Proved> {
  const known = knownOf(match);
  const trusted = [...(keys ?? (await keysOfServer(client)))];
  const last = since ? readCheckpoint(asWritten(since)) : undefined;
  if (since && !last) throw new TypeError("`since` is not a signed checkpoint.");
  const request = { tableId: known.table, origin: last?.origin ?? "", size: BigInt(last?.size ?? 0) };
  for (let asks = 1; ; asks++) {
    const response = await client.call(PublicLogService.method.getProof, request);
    const proof = readProof(response.proof);
    const isWitnessed = witnesses.every((key) => cosignedAt(proof.checkpoint, readWitnessKey(key)));
    if (isWitnessed || asks === MOST_ASKS) {
      const proved = checkProof(response.proof, trusted, witnesses);
      checkIsOf(known, proof);
      if (last && last.origin !== proved.origin) return { ...proved, isNewOrigin: true };
      if (last && !isConsistent(last, proof.checkpoint, response.consistency.map(bytesToHex))) {
        throw new Unverified(
          "forked_log",
          "The public log does not extend the checkpoint that this client kept.",
        );
      }
      return proved;
    }
    await new Promise((resolve) => setTimeout(resolve, ASK_AGAIN_MS));
  }
}

/** Checks a saved proof. Each of `witnesses`, which are verifier keys, must have cosigned. Throws Unverified. */
export function checkProof(saved: string, keys: Iterable<Uint8Array>, witnesses: string[] = []): Proved {
  const [text, trusted] = [asWritten(saved), [...keys]];
  const proof = readProof(text);
  const { leaf, checkpoint, opening } = proof;
  for (const each of opening ? [proof, opening] : [proof]) {
    if (!isSignedByLog(each.checkpoint, trusted)) {
      throw new Unverified("bad_checkpoint", "The checkpoint is not signed by any of the operator's keys.");
    }
    if (each.leaf.table !== leaf.table || !isIncluded(each.entry, each.index, each.checkpoint, each.hashes)) {
      throw new Unverified("not_logged", "The proof does not lead from the match to the checkpoint.");
    }
  }
  const { origin, size, body, signatures } = checkpoint;
  if (
    opening?.checkpoint.origin === origin &&
    (opening.checkpoint.body !== body || opening.index > proof.index)
  ) {
    throw new Unverified("not_logged", "The opening does not come before the seal in one checkpoint.");
  }
  const times = witnesses.map(readWitnessKey).map((key): [string, number] => {
    const seconds = cosignedAt(checkpoint, key);
    if (seconds !== undefined) return [key.name, seconds];
    throw new Unverified("not_witnessed", `The witness ${key.name} has not cosigned the checkpoint.`);
  });
  const checked = [origin, ...times.map(([name]) => name)];
  return {
    table: leaf.table,
    sealHash: leaf.hash,
    hasOpening: !!opening,
    origin,
    size,
    witnessed: Object.fromEntries(times),
    otherSigners: signatures.map(({ name }) => name).filter((name) => !checked.includes(name)),
    checkpoint: checkpoint.text,
    text,
    isNewOrigin: false,
  };
}

/** Whether a kept text can be passed as `since`. It checks no signature. */
export function isCheckpoint(text: string): boolean {
  return readCheckpoint(asWritten(text)) !== undefined;
}

function knownOf(match: Witnessed | CheckedLog) {
  if ("entries" in match) {
    const { seal, entries, opening } = match;
    return { table: seal.table, seal: seal.hash, opening: entries[0]?.hash, isStaked: opening.stake > 0 };
  }
  const [seal, receipt] = [match.ending?.seal, match.receipts.get(1)];
  if (!seal) throw new TypeError("This client has not seen the match end, so it has no seal.");
  const opening = receipt && bytesToHex(receipt);
  return { table: match.id, seal: bytesToHex(seal.hash), opening, isStaked: match.info.stake > 0 };
}

function checkIsOf(known: ReturnType<typeof knownOf>, { leaf, opening }: Proof): void {
  if (leaf.table !== known.table || leaf.hash !== known.seal) {
    throw new Unverified("rewritten_match", "The public log has another seal than the match ended with.");
  }
  if (!opening && (known.isStaked || /^tournament_.+_[0-9]+$/.test(known.table))) {
    throw new Unverified("not_logged", "The proof leaves out the match's opening.");
  }
  if (opening && known.opening && opening.leaf.hash !== known.opening) {
    throw new Unverified("rewritten_match", "The public log has another opening than this client was shown.");
  }
}

function readProof(text: string, type = "seal_leaf"): Proof {
  try {
    const [, extra = "", index, hashes = "", note = ""] = PROOF.exec(text) ?? [];
    const { leaf, opening } = JSON.parse(new TextDecoder().decode(base64Decode(extra)));
    const checkpoint = readCheckpoint(note);
    if (checkpoint && leaf.type === type && typeof leaf.table === "string" && typeof leaf.hash === "string") {
      return {
        leaf,
        entry: bytesToHex(sha256(concatBytes(utf8ToBytes("tapete/leaf/1"), canonical(leaf)))),
        index: Number(index),
        hashes: hashes.split("\n").filter(Boolean).map(hexOf),
        checkpoint,
        opening: type === "seal_leaf" && opening ? readProof(opening, "opening_leaf") : undefined,
      };
    }
  } catch {
    // Whatever is wrong with it, the answer is the same.
  }
  throw new Unverified(
    "bad_record",
    "It is not a whole proof of a match in the format c2sp.org/tlog-proof@v1.",
  );
}

/** An editor may have added a BOM, other line endings, or spaces. */
function asWritten(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/);
  return lines.map((line) => `${line.trim()}\n`).join("");
}
