/** Checkpoints and who has signed them: c2sp.org/signed-note, tlog-checkpoint and tlog-cosignature. */

import { base64Decode } from "@bufbuild/protobuf/wire";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { isSignature } from "../hashes.js";
import type { Tree } from "./merkle.js";

export interface Checkpoint extends Tree {
  origin: string;
  body: string;
  signatures: { name: string; raw: Uint8Array }[];
  text: string;
}

interface Key {
  name: string;
  /** Its type, and then the public key. */
  raw: Uint8Array;
}

const [LOG, WITNESS] = [1, 4];
export const SIZE = "(0|[1-9][0-9]{0,14})";
export const HASH = "[A-Za-z0-9+/]{43}=";
const SIGNATURE = "— [^\\s+]+ (?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?\\n";
const NOTE = new RegExp(`^((.+)\\n${SIZE}\\n(${HASH})\\n(?:.+\\n){0,8})\\n((?:${SIGNATURE}){1,100})$`);

export const hexOf = (base64: string) => bytesToHex(base64Decode(base64));

export function readCheckpoint(text: string): Checkpoint | undefined {
  const [, body, origin = "", size, root = "", lines = ""] = NOTE.exec(text) ?? [];
  if (!body) return undefined;
  const signatures = lines
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" "))
    .map(([, name = "", signature = ""]) => ({ name, raw: base64Decode(signature) }));
  return { origin, size: Number(size), root: hexOf(root), body, signatures, text };
}

/** Throws a TypeError unless it is written as `tapete witness` prints it. */
export function readWitnessKey(text: string): Key {
  const [, name = "", id, raw = ""] =
    /^([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})$/.exec(text.trim()) ?? [];
  const key = { name, raw: base64Decode(raw) };
  if (key.raw[0] === WITNESS && idOf(key) === id) return key;
  throw new TypeError(`"${text}" is not a witness's Ed25519 key, which is written NAME+ID+KEY.`);
}

export function isSignedByLog(checkpoint: Checkpoint, keys: Uint8Array[]): boolean {
  return keys.some((key) =>
    signaturesOf(checkpoint, { name: checkpoint.origin, raw: Uint8Array.of(LOG, ...key) }).some((signature) =>
      isSignature(key, utf8ToBytes(checkpoint.body), signature),
    ),
  );
}

/** When the witness cosigned it, in seconds since 1970. */
export function cosignedAt(checkpoint: Checkpoint, witness: Key): number | undefined {
  for (const signature of signaturesOf(checkpoint, witness)) {
    const seconds = BigInt(`0x0${bytesToHex(signature.subarray(0, 8))}`);
    const signed = utf8ToBytes(`cosignature/v1\ntime ${seconds}\n${checkpoint.body}`);
    if (isSignature(witness.raw.subarray(1), signed, signature.subarray(8))) return Number(seconds);
  }
  return undefined;
}

function signaturesOf({ signatures }: Checkpoint, key: Key): Uint8Array[] {
  return signatures
    .filter(({ name, raw }) => name === key.name && bytesToHex(raw.subarray(0, 4)) === idOf(key))
    .map(({ raw }) => raw.subarray(4));
}

function idOf({ name, raw }: Key): string {
  return bytesToHex(sha256(concatBytes(utf8ToBytes(`${name}\n`), raw))).slice(0, 8);
}
