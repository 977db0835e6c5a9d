/** From a ticket to a match in play, and back to wherever a reloaded page was on that way. */

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { sha256 } from "@noble/hashes/sha2.js";
import { hasReason, TapeteError, TicketClosed } from "../errors.js";
import {
  type JoinRequest,
  JoinRequestSchema,
  LobbyService,
  type Ticket,
  TicketSchema,
  TicketState,
} from "../gen/tapete/v1/lobby_pb.js";
import { WalletService } from "../gen/tapete/v1/wallet_pb.js";
import { randomBytes, randomId } from "../random.js";
import type { Connection } from "../transport/connection.js";
import { SavedSeat } from "./saved-seat.js";
import { Table } from "./table.js";

const PAYMENT_POLLS = 30;
const PAYMENT_POLL_MS = 100;
/** A page that comes back later than this is not put in a queue again: its player may have moved on. */
const STILL_WANTED_MS = 60_000;
const GONE = ["UNKNOWN_TICKET", "UNKNOWN_TABLE", "UNKNOWN_SEQ", "NOT_SEATED"];
const OUT = ["KNOCKED_OUT", "TOURNAMENT_OVER"];

export interface WaitOptions {
  /** Told of the ticket as it changes, and every few seconds. */
  onTicket?: (ticket: Ticket) => void;
  /** Cancels the ticket, and the wait then throws TicketClosed. If it has a table already, the wait goes on. */
  signal?: AbortSignal;
}

export type JoinTerms = Omit<MessageInitShape<typeof JoinRequestSchema>, "$typeName" | "$unknown">;

export async function join(connection: Connection, terms: JoinTerms, options: WaitOptions): Promise<Table> {
  const request = create(JoinRequestSchema, { ...terms, support: connection.support });
  const kept = SavedSeat.load(connection);
  // Another tab, or this one before a reload, may still need the seed that a new seat would replace.
  const live = kept && !kept.record.isOver && (await liveTicket(connection));
  if (live) {
    const metadata = { ticket_id: live.id, table_id: live.tableId };
    throw new TapeteError(
      "FAILED_PRECONDITION",
      "ALREADY_SEATED",
      "You are queued or seated already.",
      metadata,
    );
  }
  options.signal?.throwIfAborted();
  return reachPlay(connection, newSeat(connection, request), options);
}

export async function resume(connection: Connection, options: WaitOptions): Promise<Table | undefined> {
  const kept = SavedSeat.load(connection);
  if (kept) {
    const { ticketId, tableId, askedAt, isOver } = kept.record;
    const isUnderWay = ticketId || tableId || Date.now() - askedAt < STILL_WANTED_MS;
    // A match that is over gives way to one that the player has since begun on another device.
    if (isUnderWay && !(isOver && (await hasMovedOn(connection, tableId)))) {
      try {
        return await reachPlay(connection, kept, options);
      } catch (error) {
        if (!hasReason(error, "ALREADY_SEATED", ...GONE)) unlessOut(error);
      }
    }
    kept.forget();
  }
  const live = await liveTicket(connection);
  return (
    live &&
    reachPlay(connection, SavedSeat.start(connection, { ticketId: live.id }), options).catch(unlessOut)
  );
}

/** Throws the error of a wait for a seat, unless it says only that a tournament has no more for this player. */
export function unlessOut(error: unknown): undefined {
  // An entrant who is left without a partner is withdrawn as the tournament starts.
  const isOut =
    error instanceof TicketClosed
      ? [...OUT, "NOT_ENTERED"].includes(error.ticket.cancelReason)
      : hasReason(error, ...OUT);
  if (!isOut) throw error;
}

async function liveTicket(connection: Connection): Promise<Ticket | undefined> {
  return (await connection.call(LobbyService.method.listTickets, {})).tickets[0];
}

async function hasMovedOn(connection: Connection, tableId: string | undefined): Promise<boolean> {
  const live = await liveTicket(connection);
  return live !== undefined && live.tableId !== tableId;
}

function newSeat(connection: Connection, terms: JoinRequest): SavedSeat {
  const seed = randomBytes(32);
  const request = toBinary(JoinRequestSchema, { ...terms, requestId: randomId(16), seedHash: sha256(seed) });
  return SavedSeat.start(connection, { request: base64Encode(request), seed: base64Encode(seed) });
}

/** If another seat never turns up, the table is voided and this queues again, with a seed that is still secret. */
async function reachPlay(connection: Connection, seat: SavedSeat, options: WaitOptions): Promise<Table> {
  const request = fromBinary(JoinRequestSchema, base64Decode(seat.record.request));
  let tableId: string;
  try {
    tableId = seat.record.tableId ?? (await waitForTable(connection, seat, request, options));
  } catch (error) {
    // After a lost connection the ticket may well be alive, and `resume` needs its seed.
    const isRefused = error instanceof TapeteError && !error.isPassing && error.reason !== "CLIENT_CLOSED";
    if (error instanceof TicketClosed || (isRefused && !seat.record.ticketId)) seat.forget();
    const isShort = hasReason(error, "INSUFFICIENT_COINS");
    const canPay = isShort && (await isPaid(connection, BigInt(error.metadata.cost ?? 0)));
    // An entrant whose ticket has expired, as in a long outage, would otherwise forfeit.
    const hasExpired = error instanceof TicketClosed && error.ticket.state === TicketState.EXPIRED;
    if (!(canPay || (hasExpired && request.tournamentId && !options.signal?.aborted))) throw error;
    return reachPlay(connection, newSeat(connection, request), options);
  }
  const table = new Table(connection, tableId, seat);
  await table.sitDown().catch((error) => {
    table.close();
    throw error;
  });
  const isWanted =
    table.serverNow() - Number(table.latest.timeMs) < STILL_WANTED_MS && !options.signal?.aborted;
  if (!(table.ending?.voidReason === "not_ready" && seat.record.request && isWanted)) return table;
  // Two tabs must not both queue again.
  const current = SavedSeat.load(connection);
  const isTaken = current && current.record.id !== seat.record.id;
  return reachPlay(
    connection,
    isTaken ? current : newSeat(connection, { ...request, requeueTableId: tableId }),
    options,
  );
}

async function waitForTable(
  connection: Connection,
  seat: SavedSeat,
  request: JoinRequest,
  { onTicket, signal }: WaitOptions,
): Promise<string> {
  const { ticketId } = seat.record;
  const responses = ticketId
    ? connection.follow(LobbyService.method.watchTicket, () => ({ ticketId }))
    : connection.follow(LobbyService.method.join, () => request);
  let ticket = create(TicketSchema);
  // The stream tells what came of it, and if it fails, the next heartbeat brings another try.
  const cancel = () => {
    if (!ticket.id || ticket.tableId) return;
    connection.call(LobbyService.method.cancelTicket, { ticketId: ticket.id }).catch(() => {});
  };
  signal?.addEventListener("abort", cancel);
  try {
    for await (const response of responses) {
      ticket = response.ticket ?? ticket;
      seat.claim({ ticketId: ticket.id, tableId: ticket.tableId || undefined });
      if (signal?.aborted) cancel();
      onTicket?.(ticket);
    }
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
  if (!ticket.tableId) throw new TicketClosed(ticket);
  return ticket.tableId;
}

/** A match is paid a moment after it ends, so the coins for the next may be on their way. */
async function isPaid(connection: Connection, cost: bigint): Promise<boolean> {
  for (let poll = 0; poll < PAYMENT_POLLS; poll++) {
    const { available = 0n, held } =
      (await connection.call(WalletService.method.getBalance, {})).balance ?? {};
    if (available >= cost || !held) return available >= cost;
    await connection.pause(PAYMENT_POLL_MS);
  }
  return false;
}
