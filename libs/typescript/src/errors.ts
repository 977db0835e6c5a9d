/** What the SDK throws: a failed call, a refused action, and a ticket that never got a table. */

import type { Param } from "./gen/tapete/games/v1/common_pb.js";
import { type Ticket, TicketState } from "./gen/tapete/v1/lobby_pb.js";
import type { CallEnd } from "./gen/tapete/v1/socket_pb.js";
import type { Refusal } from "./gen/tapete/v1/table_pb.js";

const CODES = [
  "OK",
  "CANCELLED",
  "UNKNOWN",
  "INVALID_ARGUMENT",
  "DEADLINE_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "FAILED_PRECONDITION",
  "ABORTED",
  "OUT_OF_RANGE",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
  "UNAUTHENTICATED",
] as const;

/** The name of a gRPC status code. */
export type Code = (typeof CODES)[number];

/** A call failed. `reason` is stable, and `message` is in English. */
export class TapeteError extends Error {
  override readonly name = "TapeteError";

  constructor(
    readonly code: Code,
    readonly reason: string,
    message: string,
    readonly metadata: Readonly<Record<string, string>> = {},
    /** Set if the same call may work after this long. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }

  /** Whether the same call is worth making again. */
  get isPassing(): boolean {
    const passing: Code[] = ["UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED"];
    return passing.includes(this.code) || this.retryAfterMs !== undefined;
  }
}

/** The table refused an action, and nothing has changed. `code` and `params` are for translating it. */
export class MoveRefused extends Error {
  override readonly name = "MoveRefused";
  readonly code: string;
  readonly params: Record<string, number | string>;

  constructor(refusal: Refusal) {
    super(refusal.sentence);
    this.code = refusal.code;
    this.params = plainParams(refusal.params);
  }
}

export function plainParams(params: Record<string, Param>): Record<string, number | string> {
  const plain = ({ value }: Param) => (value.case === "number" ? Number(value.value) : (value.value ?? ""));
  return Object.fromEntries(Object.entries(params).map(([name, param]) => [name, plain(param)]));
}

/** The ticket was cancelled or expired before it had a table. Its stake comes back. */
export class TicketClosed extends Error {
  override readonly name = "TicketClosed";

  constructor(readonly ticket: Ticket) {
    const why = ticket.cancelReason && `: ${ticket.cancelReason.replaceAll("_", " ")}`;
    super(`The ticket for ${ticket.game} is ${`${TicketState[ticket.state]}${why}`.toLowerCase()}.`);
  }
}

export function errorOf(end: CallEnd): TapeteError {
  const retryAfterMs = end.retryAfterMs === undefined ? undefined : Number(end.retryAfterMs);
  return new TapeteError(CODES[end.code] ?? "UNKNOWN", end.reason, end.sentence, end.metadata, retryAfterMs);
}

/** One in which no service had a say. Its reason is its code. */
export function transportError(code: Code, message: string): TapeteError {
  return new TapeteError(code, code, message);
}

export function clientClosed(): TapeteError {
  return new TapeteError("FAILED_PRECONDITION", "CLIENT_CLOSED", "The client has been closed.");
}

export function hasReason(error: unknown, ...reasons: string[]): error is TapeteError {
  return error instanceof TapeteError && reasons.includes(error.reason);
}
