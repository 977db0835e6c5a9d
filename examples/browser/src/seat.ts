// A seat, from the queue to the end of its match. Nothing here depends on the game.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { Bots } from "../gen/tapete/v1/lobby_pb";
import { type ActionSchema, type Ending, Phase, type Update } from "../gen/tapete/v1/table_pb";
import { type Api, retrying } from "./api";

export class Seat {
  number = 0;

  private constructor(
    private api: Api,
    private tableId: string,
    private seed: Uint8Array,
  ) {}

  /** At a table of bots. The seed has a say in the shuffle, and only its hash is sent for now. */
  static async join(api: Api, game: string): Promise<Seat> {
    const seed = crypto.getRandomValues(new Uint8Array(32));
    const seedHash = new Uint8Array(await crypto.subtle.digest("SHA-256", seed));
    const request = { requestId: crypto.randomUUID(), game, bots: Bots.NOW, seedHash };
    const tableId = await retrying(async () => {
      for await (const { ticket } of api.lobby.join(request)) if (ticket?.tableId) return ticket.tableId;
    });
    if (!tableId) throw new Error("The ticket closed with no table.");
    return new Seat(api, tableId, seed);
  }

  /** Shows each update until the end, and resumes from the last one if the connection is lost. */
  follow(show: (update: Update) => void): Promise<Ending> {
    let afterSeq: bigint | undefined;
    return retrying(async (progress) => {
      for await (const { update } of this.api.table.watch({ attach: { tableId: this.tableId, afterSeq } })) {
        progress();
        if (!update) continue; // a heartbeat or an emote
        afterSeq = update.seq;
        this.number = update.table?.yourSeat ?? this.number;
        if (!update.missed) show(update);
        if (update.ending) return update.ending;
        if (update.table && update.phase === Phase.GATHERING) {
          await this.act({ kind: { case: "ready", value: { seed: this.seed } } });
        }
      }
      throw new Error("The stream ended early.");
    });
  }

  /** Gives the refusal, if there is one. With `seq`, a late move cannot land on a later turn. */
  move(move: string, seq: bigint) {
    return this.act({ kind: { case: "move", value: move }, seq });
  }

  private async act(action: MessageInitShape<typeof ActionSchema>) {
    const request = { tableId: this.tableId, action: { ...action, id: crypto.randomUUID() } };
    return (await retrying(() => this.api.table.move(request))).answer?.refusal;
  }
}
