/** The player's one seat, from asking for it to its result. It outlives any screen, a reload and an outage. */

import { signal } from "@preact/signals";
import { type Table, type Ticket, TicketClosed, type WaitOptions } from "@tapete/sdk";
import { LiveTable } from "../table/live-table";
import { tell, tellError } from "../ui/Toasts";
import { words } from "../words";
import { common } from "../words/common";
import { client, isPassing, pause } from "./client";
import { go } from "./navigation";

export type Seat =
  | { kind: "none" }
  /** The server is being asked whether there is one. */
  | { kind: "finding" }
  | { kind: "waiting"; ticket?: Ticket; cancel(): void }
  | { kind: "seated"; live: LiveTable };

type Join = (options: WaitOptions) => Promise<Table | undefined>;

const WAITING = "/waiting";

export const seat = signal<Seat>({ kind: "finding" });

/** Whether the player is queued, or at a match that goes on. */
export function isEngaged(): boolean {
  const now = seat.value;
  return now.kind === "waiting" || (now.kind === "seated" && !now.live.isDone.value);
}

/** Asks for a seat by any of the SDK's calls, and shows the wait and then the table. */
export async function takeSeat(join: Join): Promise<void> {
  const now = seat.value;
  if (isEngaged()) return go(now.kind === "seated" ? `/table/${now.live.id}` : WAITING);
  const isFromResult = now.kind === "seated" && location.pathname.startsWith("/table/");
  const back = isFromResult ? `/games/${now.live.table.info.game}` : location.pathname;
  forgetResult();
  const waiting = reach(join, true);
  go(WAITING, { replace: isFromResult });
  await waiting;
  if (seat.value.kind === "none" && location.pathname === WAITING) go(back, { replace: true });
}

/** Carries on from wherever the player was. A result is kept only for a player who is looking at it. */
export async function resumeSeat(): Promise<void> {
  await reach((options) => client.resume(options), false);
}

/** Call it when the player has seen how their match ended. */
export function forgetResult(): void {
  if (seat.value.kind !== "seated" || isEngaged()) return;
  seat.value.live.table.forget();
  seat.value = { kind: "none" };
}

async function reach(join: Join, isNew: boolean): Promise<void> {
  const cancelling = new AbortController();
  const wait = (ticket?: Ticket) => {
    seat.value = { kind: "waiting", ticket, cancel: () => cancelling.abort() };
  };
  const onTicket = (ticket: Ticket) => {
    if (seat.value.kind === "finding" && location.pathname === "/") go(WAITING);
    wait(ticket);
  };
  if (isNew) wait();
  for (let attempt = join; ; attempt = (options) => client.resume(options)) {
    try {
      return arrive(await attempt({ onTicket, signal: cancelling.signal }));
    } catch (error) {
      if (!isPassing(error)) return giveUp(error, cancelling.signal.aborted);
      await pause();
    }
  }
}

function arrive(table: Table | undefined): void {
  const before = seat.value;
  if (!table) {
    seat.value = { kind: "none" };
    return;
  }
  const live = new LiveTable(table, resumeSeat);
  const path = `/table/${table.id}`;
  seat.value = { kind: "seated", live };
  if (before.kind === "waiting") go(path, { replace: location.pathname === WAITING });
  else if (live.isDone.value && location.pathname !== path) forgetResult();
  else if (before.kind === "finding" && ["/", WAITING].includes(location.pathname)) go(path);
}

function giveUp(error: unknown, wasCancelled: boolean): void {
  seat.value = { kind: "none" };
  if (wasCancelled) return;
  if (!(error instanceof TicketClosed)) tellError(error);
  else tell(error.ticket.cancelReason ? words.ticketClosed(error) : common.ticketClosed());
}
