/** The calculations of docs/log-format.md. They use no `crypto.subtle`, which plain-HTTP origins lack. */

import { hashes, verify } from "@noble/ed25519";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256, sha512 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Entry, Seal } from "./records.js";

/** `C(value)`. It throws on what no record may hold, such as null or a fraction. */
export function canonical(value: unknown): Uint8Array {
  return utf8ToBytes(spelled(value));
}

function spelled(value: unknown): string {
  if (typeof value === "string") return `${utf8ToBytes(value).length}:${value}`;
  if (typeof value === "boolean") return value ? "t" : "f";
  if (Number.isSafeInteger(value)) return `i${value}e`;
  if (Array.isArray(value)) return `l${value.map(spelled).join("")}e`;
  if (typeof value !== "object" || value === null) throw new TypeError(`A record cannot hold ${value}.`);
  // JavaScript sorts text by UTF-16, and hex sorts as the bytes do.
  const hexOf = (key: string) => bytesToHex(utf8ToBytes(key));
  const fields = Object.entries(value).sort(([a], [b]) => (hexOf(a) < hexOf(b) ? -1 : 1));
  return `d${fields.flat().map(spelled).join("")}e`;
}

/** The SHA-256 of bytes, from hex to hex. */
export function hashOf(hex: string): string {
  return bytesToHex(sha256(hexToBytes(hex)));
}

export function chainKey(secret: string, table: string): Uint8Array {
  return hmac(sha256, hexToBytes(secret), canonical(["tapete/chain/1", table]));
}

export function entryHash(key: Uint8Array, previous: string, entry: Entry): string {
  const { seq, at, kind, seat, data, deadline } = entry;
  return bytesToHex(hmac(sha256, key, canonical([previous, seq, at, kind, seat, data, deadline])));
}

/** What all of a match's chance derives from. */
export function matchSeed(secret: string, table: string, seeds: string[]): string {
  return bytesToHex(hmac(sha256, hexToBytes(secret), canonical(["tapete/seed/1", table, seeds])));
}

export function isSignedBy(seal: Seal, keys: Iterable<Uint8Array>): boolean {
  const key = [...keys].find((each) => bytesToHex(sha256(each)).slice(0, 16) === seal.key);
  if (!key || !/^[0-9a-f]{128}$/.test(seal.signature)) return false;
  const signed = canonical(["tapete/seal/1", seal.table, seal.seq, seal.at, seal.hash]);
  return isSignature(key, signed, hexToBytes(seal.signature));
}

export function isSignature(key: Uint8Array, message: Uint8Array, signature: Uint8Array): boolean {
  hashes.sha512 ??= sha512;
  return key.length === 32 && signature.length === 64 && verify(signature, message, key, { zip215: false });
}
