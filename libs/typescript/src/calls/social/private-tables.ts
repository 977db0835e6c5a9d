/** What to do at a private table while `host` or `accept` waits for it to start. */

import { equals } from "@bufbuild/protobuf";
import type { Client } from "../../client.js";
import {
  InvitationService,
  type WaitingTable,
  WaitingTableSchema,
} from "../../gen/tapete/v1/invitations_pb.js";
import { LONG_SILENCE_MS } from "../../transport/connection.js";
import { present } from "../fields.js";

const { method } = InvitationService;

export interface StartOptions {
  /** Makes the table smaller. */
  seats?: number;
  /** Fills its empty seats with bots. */
  bots?: boolean;
}

/** Those at which this player has a place, newest first. `accept` comes back to one. */
export async function waitingTables(client: Client): Promise<WaitingTable[]> {
  return (await client.call(method.listInvitations, {})).tables;
}

/** The table now, and whenever it changes, until it starts or closes. */
export async function* watchWaitingTable(
  client: Client,
  code: string,
  signal?: AbortSignal,
): AsyncGenerator<WaitingTable, void> {
  let last: WaitingTable | undefined;
  const options = { signal, silenceMs: LONG_SILENCE_MS };
  for await (const response of client.follow(method.watchInvitation, () => ({ code }), options)) {
    const table = present(response.table);
    if (!(last && equals(WaitingTableSchema, last, table))) yield table;
    last = table;
  }
}

/** With no seat, it is left to the lot. */
export async function chooseSeat(client: Client, code: string, seat?: number): Promise<void> {
  await client.call(method.chooseSeat, { code, seat });
}

export async function allowShortStart(client: Client, code: string, fewestSeats: number): Promise<void> {
  await client.call(method.allowShortStart, { code, fewestSeats });
}

export async function inviteFriend(client: Client, code: string, playerId: string): Promise<void> {
  await client.call(method.inviteFriend, { code, playerId });
}

export async function leaveWaitingTable(client: Client, code: string): Promise<void> {
  await client.call(method.leaveInvitation, { code });
}

/** For the host. */
export async function removeGuest(client: Client, code: string, playerId: string): Promise<void> {
  await client.call(method.removeGuest, { code, playerId });
}

/** For the host. */
export async function startTable(client: Client, code: string, options: StartOptions = {}): Promise<void> {
  await client.call(method.startInvitation, { code, seats: options.seats, fillWithBots: options.bots });
}

/** For the host. */
export async function closeWaitingTable(client: Client, code: string): Promise<void> {
  await client.call(method.closeInvitation, { code });
}
