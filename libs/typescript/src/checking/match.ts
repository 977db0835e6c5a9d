/** A player's own check: the finished log, against what this client was told while the match was played. */

import { bytesToHex } from "@noble/hashes/utils.js";
import type { Client } from "../client.js";
import { type Ending, TableService } from "../gen/tapete/v1/table_pb.js";
import type { Table } from "../play/table.js";
import { hashOf } from "./hashes.js";
import { type CheckedLog, checkLog } from "./log.js";
import { type Seal, Unverified } from "./records.js";

/** What a client saw of a match. A `Table` is one. */
export type Witnessed = Pick<Table, "id" | "info" | "seed" | "receipts" | "confirmed" | "ending">;

export interface Verified {
  seal: Seal;
  /** How many the log was held to. */
  receipts: number;
  /** If not, this player had no part in the shuffle: the client had no seed, or was not ready in time. */
  usedOwnSeed: boolean;
  /** The `seq` of each move of this seat that this client never had confirmed, as after playing elsewhere. */
  unconfirmed: number[];
  /**
   * Always false. This SDK has no rules, so it cannot tell that the cards were those which the seeds give, that
   * each move was legal, or that the right seats won and were paid. The Python SDK and the audit can.
   */
  replayedRules: false;
}

/**
 * Fetches a finished match's log and checks it. Throws Unverified if it is not what `table` saw.
 *
 * Pass the operator's published public keys. Without them, the server is asked for its own.
 */
export async function verify(
  client: Client,
  table: Witnessed,
  keys?: Iterable<Uint8Array>,
): Promise<Verified> {
  const trusted = keys ?? (await keysOfServer(client));
  return checkMatch(table, await fetchLog(client, table.id), trusted);
}

/** The public keys that the server gives as the operator's. */
export async function keysOfServer(client: Client): Promise<Uint8Array[]> {
  return (await client.call(TableService.method.listKeys, {})).keys.map(({ key }) => key);
}

/** A finished match's log and seal, as JSON Lines. */
export async function fetchLog(client: Client, tableId: string): Promise<string> {
  const decoder = new TextDecoder();
  let text = "";
  for await (const { lines } of client.once(TableService.method.getLog, { tableId }, { silenceMs: 30_000 })) {
    text += decoder.decode(lines, { stream: true });
  }
  return text + decoder.decode();
}

/** As `verify`, for the lines that `fetchLog` gave. */
export function checkMatch(table: Witnessed, lines: string, keys: Iterable<Uint8Array>): Verified {
  const log = checkLog(lines, keys);
  const { entries, seal } = log;
  if (seal.table !== table.id) throw new Unverified("bad_seal", "The log is another table's.");
  checkOpening(table, log);
  for (const [seq, receipt] of table.receipts) {
    if (entries[seq - 1]?.hash !== bytesToHex(receipt)) {
      throw new Unverified(
        "wrong_receipt",
        `Entry ${seq} is not the one that this client has a receipt for.`,
      );
    }
  }
  const seat = table.info.yourSeat ?? -1;
  const own = entries.filter((entry) => entry.kind === "move" && entry.seat === seat);
  for (const [seq, move] of table.confirmed) {
    const logged = own.find((entry) => entry.seq === seq);
    if (!logged || (move !== null && logged.data !== move)) {
      throw new Unverified("wrong_move", `Entry ${seq} is not the move that this seat had confirmed.`);
    }
  }
  if (table.ending) checkEnding(table.ending, log);
  return {
    seal,
    receipts: table.receipts.size,
    usedOwnSeed: table.seed.length > 0 && log.seeds[seat] === bytesToHex(table.seed),
    unconfirmed: own.map(({ seq }) => seq).filter((seq) => !table.confirmed.has(seq)),
    replayedRules: false,
  };
}

/** The seal that a match ended with. `{"format": 1, "seals": [...]}` of these is a file for `tapete audit --seal`. */
export function sealOf({ seal }: Ending): Seal | undefined {
  return (
    seal && {
      table: seal.tableId,
      seq: Number(seal.seq),
      at: Number(seal.timeMs),
      hash: bytesToHex(seal.hash),
      key: seal.keyId,
      signature: bytesToHex(seal.signature),
    }
  );
}

function checkOpening({ info, seed }: Witnessed, { opening }: CheckedLog): void {
  if (opening.commitment !== bytesToHex(info.commitment)) {
    throw new Unverified("wrong_commitment", "The secret is not the one that the table first committed to.");
  }
  const hashes = opening.seats.map((seat) => seat.seed_hash);
  if (textOf(hashes) !== textOf(info.seats.map((seat) => bytesToHex(seat.seedHash)))) {
    throw new Unverified("wrong_seed", "The seats' seeds are not those that they first committed to.");
  }
  if (seed.length && hashes[info.yourSeat ?? -1] !== hashOf(bytesToHex(seed))) {
    throw new Unverified("wrong_seed", "This seat's seed is not the one that this client chose.");
  }
  const numbers = (options: object) =>
    Object.entries(options)
      .map(([name, value]) => `${name}=${Number(value)}`)
      .sort();
  const terms = {
    game: [info.game, opening.game],
    stake: [info.stake, opening.stake],
    rake: [info.rake, opening.rake],
    jackpot_share: [info.jackpotShare, opening.jackpot_share],
    private: [info.private, opening.private],
    rules: [info.rulesVersion, opening.rules],
    options: [numbers(info.options), numbers(opening.options)],
    seats: [
      info.seats.map((seat) => [seat.playerId, seat.entry]),
      opening.seats.map((seat) => [seat.player, seat.entry]),
    ],
  };
  for (const [name, both] of Object.entries(terms)) {
    const [told, logged] = both.map(textOf);
    if (told !== logged) {
      throw new Unverified(
        "wrong_terms",
        `The table gave its ${name} as ${told}, and the log has ${logged}.`,
      );
    }
  }
}

function checkEnding(ending: Ending, { result, seal }: CheckedLog): void {
  const told = sealOf(ending);
  if (!told || Object.entries(told).some(([name, value]) => seal[name as keyof Seal] !== value)) {
    throw new Unverified("rewritten_match", "The log's seal is not the one that the match ended with.");
  }
  const seats = result.payout.seats;
  const winners = [...seats.keys()].filter((seat) => Array.from(result.winners ?? []).includes(seat));
  const logged = [winners, result.scores ?? seats.map(() => 0), seats];
  if (textOf([ending.winners, ending.scores, ending.paid]) !== textOf(logged)) {
    throw new Unverified(
      "wrong_outcome",
      "The winners, scores or prizes that were announced are not the log's.",
    );
  }
}

/** So that a message's values, which have bigints, can be compared with a log's. */
function textOf(value: unknown): string {
  return JSON.stringify(value, (_, each) => (typeof each === "bigint" ? Number(each) : each));
}
