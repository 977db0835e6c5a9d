/** The records of a finished log, and reading them from text that nobody has vouched for. */

import { LOG_FORMAT } from "../support.js";

/** The log is not that of the match which was played. `code` is stable. */
export class Unverified extends Error {
  override readonly name = "Unverified";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Entry {
  seq: number;
  at: number;
  kind: string;
  seat: number;
  data: string | object;
  deadline: number;
  hash: string;
}

export interface Seal {
  table: string;
  seq: number;
  at: number;
  hash: string;
  key: string;
  signature: string;
}

/** The fields of the opening that are checked. */
export interface Opening {
  format: number;
  game: string;
  rules: number;
  options: Record<string, number | boolean>;
  private: boolean;
  stake: number;
  rake: number;
  jackpot_share: number;
  commitment: string;
  seats: { player: string; entry: number; seed_hash: string }[];
}

/** The `data` of the last entry. A voided match has no winners or scores. */
export interface Result {
  secret: string;
  winners?: number[];
  scores?: number[];
  payout: { seats: number[] };
}

export interface SealedLog {
  entries: Entry[];
  opening: Opening;
  result: Result;
  seal: Seal;
}

/** A `match` record, its entries and its seal, as JSON Lines. */
export function readLog(lines: string): SealedLog {
  let records: unknown[];
  try {
    records = lines
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  } catch {
    records = [];
  }
  const [entries, seal] = [records.slice(1, -1), records.at(-1)];
  if (!(entries.every(isEntry) && isSeal(seal))) throw notALog();
  const [first, last] = [entries[0], entries.at(-1)];
  if (first?.kind !== "open" || !(last?.kind === "end" || last?.kind === "void")) throw notALog();
  const [opening, result] = [first.data as Opening, last.data as Result];
  if (opening.format > LOG_FORMAT) {
    throw new Unverified(
      "unknown_format",
      `The log is in format ${opening.format}. Update this app to check it.`,
    );
  }
  if (!(isOpening(opening) && isResult(result))) throw notALog();
  return { entries, opening, result, seal };
}

export function notALog(): Unverified {
  return new Unverified("bad_record", "What the server gave is not a sealed log.");
}

type Test = (value: unknown) => boolean;

const isText: Test = (value) => typeof value === "string";
const isHex: Test = (value) => typeof value === "string" && /^([0-9a-f]{2})*$/.test(value);
const isWhole: Test = Number.isSafeInteger;
const isObject: Test = (value) => typeof value === "object" && value !== null;

function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && value.every(test);
}

function has(value: unknown, fields: Record<string, Test>): boolean {
  const record = value as Record<string, unknown>;
  return isObject(value) && Object.entries(fields).every(([name, test]) => test(record[name]));
}

function isEntry(value: unknown): value is Entry {
  const isReady = has(value, { kind: (kind) => kind === "ready" });
  const data: Test = isReady ? isHex : (each) => isText(each) || isObject(each);
  return has(value, {
    seq: isWhole,
    at: isWhole,
    kind: isText,
    seat: isWhole,
    data,
    deadline: isWhole,
    hash: isHex,
  });
}

function isSeal(value: unknown): value is Seal {
  return has(value, { table: isText, seq: isWhole, at: isWhole, hash: isHex, key: isText, signature: isHex });
}

function isOpening(value: unknown): boolean {
  const seats = listOf((seat) => has(seat, { player: isText, entry: isWhole, seed_hash: isHex }));
  return has(value, { format: isWhole, options: isObject, commitment: isHex, seats });
}

function isResult(value: unknown): boolean {
  return has(value, { secret: isHex, payout: (payout) => has(payout, { seats: listOf(isWhole) }) });
}
