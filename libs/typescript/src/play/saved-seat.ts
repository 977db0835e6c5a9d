/**
 * A player's seat as the storage has it, from before `Join` is sent until the app has shown the result.
 *
 * Tabs that share a storage share this. Each change first checks that the seat is still the one it is about, so
 * a tab that has fallen behind cannot undo a newer one.
 */

import { fromBinary } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { JoinRequestSchema } from "../gen/tapete/v1/lobby_pb.js";
import { ActionSchema, TableInfoSchema } from "../gen/tapete/v1/table_pb.js";
import { randomId } from "../random.js";
import type { Records } from "../storage.js";
import type { Connection } from "../transport/connection.js";

/** Bytes, and serialised messages, are in base64. */
export interface SeatRecord {
  id: string;
  /** The `JoinRequest`. Empty for a seat that was taken elsewhere. */
  request: string;
  seed: string;
  askedAt: number;
  ticketId?: string;
  tableId?: string;
  isOver?: boolean;
}

/** What a check of the match needs, and the actions that have had no answer. */
export interface TableRecord {
  tableId: string;
  /** The first `TableInfo`. */
  info: string;
  heard: number;
  receipts: [number, string][];
  confirmed: [number, string | null][];
  unlisted: string[];
  pending: string[];
}

export class SavedSeat {
  readonly #records: Records | undefined;
  readonly #seatKey: string;
  readonly #tableKey: string;

  private constructor(
    connection: Connection,
    readonly record: SeatRecord,
  ) {
    this.#records = connection.records;
    this.#seatKey = `seat:${connection.playerId}`;
    this.#tableKey = `table:${connection.playerId}`;
  }

  static load(connection: Connection): SavedSeat | undefined {
    const record = connection.records?.read(`seat:${connection.playerId}`, checkSeat);
    return record && new SavedSeat(connection, record);
  }

  /** It replaces the one that was kept. */
  static start(connection: Connection, fields: Partial<SeatRecord>): SavedSeat {
    const seat = new SavedSeat(connection, { id: randomId(9), request: "", seed: "", askedAt: Date.now() });
    seat.claim(fields);
    return seat;
  }

  /** For what the server has just said is the player's seat, whatever another tab has written meanwhile. */
  claim(fields: Partial<SeatRecord>): void {
    Object.assign(this.record, fields);
    this.#records?.write(this.#seatKey, this.record);
  }

  markOver(): void {
    if (this.#isCurrent()) this.claim({ isOver: true });
  }

  loadTable(): TableRecord | undefined {
    const table = this.#records?.read(this.#tableKey, checkTable);
    return table?.tableId === this.record.tableId ? table : undefined;
  }

  /** `table` is not called if there is nowhere to keep it. */
  saveTable(table: () => TableRecord): void {
    if (this.#isCurrent()) this.#records?.write(this.#tableKey, table());
  }

  forget(): void {
    if (!this.#isCurrent()) return;
    this.#records?.remove(this.#seatKey);
    this.#records?.remove(this.#tableKey);
  }

  #isCurrent(): boolean {
    return this.#records?.read<SeatRecord>(this.#seatKey)?.id === this.record.id;
  }
}

/** These throw at a damaged record, which would otherwise fail every `resume` until the storage was cleared. */
function checkSeat({ id, request, seed, ticketId, tableId }: SeatRecord): void {
  fromBinary(JoinRequestSchema, base64Decode(request));
  base64Decode(seed);
  const ids = [id, ticketId ?? "", tableId ?? ""];
  if (!(request || ticketId) || ids.some((each) => typeof each !== "string" || !/^[\w-]{0,64}$/.test(each))) {
    throw new TypeError("It names no seat.");
  }
}

function checkTable({ info, heard, receipts, confirmed, unlisted, pending }: TableRecord): void {
  fromBinary(TableInfoSchema, base64Decode(info));
  for (const [, receipt] of receipts) base64Decode(receipt);
  for (const action of pending) fromBinary(ActionSchema, base64Decode(action));
  if (!(Number.isSafeInteger(heard) && confirmed.every(Array.isArray) && Array.isArray(unlisted))) {
    throw new TypeError("It is not a table's record.");
  }
}
