/** One player's, operator's or auditor's client: signing in, and getting to a table. */

import { Bots, type GameOffer, LobbyService, type Ticket } from "./gen/tapete/v1/lobby_pb.js";
import { join, resume, type WaitOptions } from "./play/joining.js";
import { Table } from "./play/table.js";
import { randomId } from "./random.js";
import { Connection } from "./transport/connection.js";

/** Coins and other 64-bit numbers are given to you as bigints. You may pass either. */
export type Whole = number | bigint;

export interface SeatOptions extends WaitOptions {
  stake?: Whole;
  /** Bingo cards. */
  entry?: Whole;
  /** A player to be paired with, who joins the same game and stake and names this one. */
  partner?: string;
}

export interface JoinOptions extends SeatOptions {
  seats?: number;
  /** An unstaked table of bots starts at once. A staked queue falls back on one after a wait. */
  bots?: boolean;
}

export const DEVICE_SECRET = "secret";

/** The server takes no other, so no player is lost by replacing one. */
function couldBeSecret(text: string): boolean {
  const characters = [...text].length;
  return characters >= 16 && characters <= 256;
}

export function seatTerms({ stake = 0, entry = 0, partner }: SeatOptions) {
  return { stake: BigInt(stake), entry: BigInt(entry), partnerId: partner };
}

/**
 * Every method retries what is worth retrying, and throws TapeteError for the rest.
 *
 * What not every app needs is in functions that take a client, so that a bundler can leave it out.
 */
export class Client extends Connection {
  /** Gives the device secret: the one passed, or else the storage's, or else a new one. Whoever has it is this player. */
  async signInGuest(secret?: string): Promise<string> {
    const kept = () => secret ?? this.records?.text(DEVICE_SECRET, () => randomId(32), couldBeSecret);
    const deviceSecret = kept() ?? randomId(32);
    await this.keepSignedIn(async () => {
      return (await this.call(LobbyService.method.signInGuest, { deviceSecret }, { anonymous: true }))
        .session;
    });
    // Two tabs that open at once may each have made one. Both go on with the one that stayed.
    return (kept() ?? deviceSecret) === deviceSecret ? deviceSecret : this.signInGuest();
  }

  async games(): Promise<GameOffer[]> {
    return (await this.call(LobbyService.method.listGames, { support: this.support })).games;
  }

  /** Queues, sits down, and resolves once the match is in play. */
  async join(game: string, options: JoinOptions = {}): Promise<Table> {
    const terms = seatTerms(options);
    const bots = options.bots ? (terms.stake ? Bots.AFTER_WAIT : Bots.NOW) : Bots.UNSPECIFIED;
    return join(this, { ...terms, game, seats: options.seats, bots }, options);
  }

  /**
   * Carries on from wherever the player was: in a queue, at a table, or looking at a result. Call it at each start.
   *
   * It resolves as `join` does, or with undefined if there is nothing to carry on with.
   */
  resume(options: WaitOptions = {}): Promise<Table | undefined> {
    return resume(this, options);
  }

  /** Follows a public table as a spectator. */
  async watch(tableId: string): Promise<Table> {
    const table = new Table(this, tableId);
    await table.described();
    return table;
  }

  /** Where this player is queued or seated. */
  async tickets(): Promise<Ticket[]> {
    return (await this.call(LobbyService.method.listTickets, {})).tickets;
  }

  async cancel(ticketId: string): Promise<void> {
    await this.call(LobbyService.method.cancelTicket, { ticketId });
  }
}
