/** Collecting an export. The services cut and sign their own parts, and this only passes them on. */

import type { Client, Whole } from "../client.js";
import { JackpotService } from "../gen/tapete/v1/jackpot_pb.js";
import { TableService } from "../gen/tapete/v1/table_pb.js";
import { WalletService } from "../gen/tapete/v1/wallet_pb.js";

export type ExportFile = "ledger.jsonl" | "jackpots.jsonl" | "tables.jsonl";

/**
 * For auditors: takes the next period, or an earlier one again, and gives its number.
 *
 * `append` is given each file's pieces in order. If this throws, discard what it was given.
 */
export async function takeExport(
  client: Client,
  append: (file: ExportFile, lines: Uint8Array) => unknown,
  again?: Whole,
): Promise<bigint> {
  const number = BigInt(again ?? (await client.call(TableService.method.getLastPeriod, {})).number + 1n);
  const period = { number, carrySinceMs: 0n };
  const parts = [
    ["ledger.jsonl", () => client.once(WalletService.method.exportLedger, { period })],
    ["jackpots.jsonl", () => client.once(JackpotService.method.exportJournal, { period })],
    ["tables.jsonl", () => client.once(TableService.method.exportLogs, { period })],
  ] as const;
  for (const [file, responses] of parts) {
    for await (const { chunk } of responses()) {
      if (!chunk) continue;
      await append(file, chunk.lines);
      period.carrySinceMs = chunk.carrySinceMs || period.carrySinceMs;
    }
  }
  return number;
}
