/** Private tables and rematches, and the lists of queues and rooms to join and tables to watch. */

import { type Client, type SeatOptions, seatTerms, type Whole } from "../client.js";
import {
  type Invitation,
  LobbyService,
  type PublicTable,
  type Queue,
  type Room,
  type Ticket,
} from "../gen/tapete/v1/lobby_pb.js";
import { join } from "../play/joining.js";
import type { Table } from "../play/table.js";
import { present, wholeOptions } from "./fields.js";

export interface HostOptions extends SeatOptions {
  seats?: number;
  /** The game's own. */
  options?: Record<string, Whole | boolean>;
  botSeats?: number;
  /** It starts only on `startTable`, which leaves time to choose seats. */
  waitForStart?: boolean;
  /** Given the invitation code, to pass on to the others. After a reload it is in `resume`'s ticket. */
  onCode?: (code: string) => void;
}

/** Sets up a private table. Like `accept` and `rematch`, it resolves as `join` does. */
export async function host(client: Client, game: string, chosen: HostOptions = {}): Promise<Table> {
  let told = "";
  const onTicket = (ticket: Ticket) => {
    if (ticket.invitationCode && ticket.invitationCode !== told) {
      told = ticket.invitationCode;
      chosen.onCode?.(told);
    }
    chosen.onTicket?.(ticket);
  };
  const { botSeats, waitForStart } = chosen;
  const value = { options: wholeOptions(chosen.options), botSeats, waitForStart };
  const terms = {
    ...seatTerms(chosen),
    game,
    seats: chosen.seats,
    private: { case: "host", value },
  } as const;
  return join(client, terms, { onTicket, signal: chosen.signal });
}

/** A private table's terms, and who waits there. */
export function invitation(client: Client, code: string): Promise<Invitation> {
  return lookAt(client, { case: "code", value: code });
}

/** Sits at a private table, or comes back to one. It is refused unless `stake` is the table's. */
export async function accept(client: Client, code: string, options: SeatOptions = {}): Promise<Table> {
  return join(client, { ...seatTerms(options), private: { case: "invitationCode", value: code } }, options);
}

/** The terms of a table's rematch, and who has asked for it. */
export function rematchOffer(client: Client, tableId: string): Promise<Invitation> {
  return lookAt(client, { case: "rematchTableId", value: tableId });
}

/** Plays a table again, once all its players have asked to. It is refused unless `stake` is the table's. */
export async function rematch(client: Client, tableId: string, options: SeatOptions = {}): Promise<Table> {
  return join(
    client,
    { ...seatTerms(options), private: { case: "rematchTableId", value: tableId } },
    options,
  );
}

export async function rooms(client: Client): Promise<Room[]> {
  return (await client.call(LobbyService.method.listRooms, { support: client.support })).rooms;
}

/** The public queues in which somebody waits. */
export async function queues(client: Client): Promise<Queue[]> {
  return (await client.call(LobbyService.method.listQueues, {})).queues;
}

/** The matches that can be watched, newest first. */
export async function* publicTables(client: Client, game = ""): AsyncGenerator<PublicTable, void> {
  for await (const page of client.pages(LobbyService.method.listPublicTables, {
    game,
    support: client.support,
  })) {
    yield* page.tables;
  }
}

async function lookAt(client: Client, kind: { case: "code" | "rematchTableId"; value: string }) {
  const response = await client.call(LobbyService.method.getInvitation, { kind, support: client.support });
  return present(response.invitation);
}
