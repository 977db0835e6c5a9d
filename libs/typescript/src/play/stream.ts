/** A table's `Play` stream, opened again whenever it is lost. */

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { transportError } from "../errors.js";
import {
  PlayRequestSchema,
  type PlayResponse,
  PlayResponseSchema,
  TableService,
} from "../gen/tapete/v1/table_pb.js";
import type { Connection } from "../transport/connection.js";
import { Retries } from "../transport/retries.js";
import type { Call } from "../transport/socket.js";
import { Pings } from "./pings.js";

const PING = toBinary(PlayRequestSchema, create(PlayRequestSchema, { kind: { case: "ping", value: {} } }));

export interface StreamEvents {
  /** Where to resume from. */
  attach(): { tableId: string; spectate: boolean; afterSeq?: bigint };
  onResponse(response: PlayResponse): void;
  /** It is connected from when the table has described itself, which is just before that `onResponse`. */
  onConnection(isConnected: boolean, response?: PlayResponse): void;
  isOver(): boolean;
}

export class PlayStream {
  isConnected = false;
  readonly #stopping = new AbortController();
  readonly #pings = new Pings();
  #call: Call | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly events: StreamEvents,
  ) {}

  /** Until the match is over or `stop` is called. It throws what is not worth retrying. */
  async run(): Promise<void> {
    const { signal } = this.#stopping;
    const retries = new Retries(this.connection, { signal });
    const isDone = () => signal.aborted || this.events.isOver();
    while (!isDone()) {
      try {
        await this.#follow(retries);
        if (!isDone()) throw transportError("UNAVAILABLE", "The stream ended before the match.");
      } catch (error) {
        if (isDone()) return;
        const isSeated = !this.events.attach().spectate;
        if (isSeated && this.#pings.shouldLeave(error)) this.connection.leaveConnection("table");
        await retries.after(error);
      }
    }
  }

  /** It is dropped if there is no connection. */
  send(request: Uint8Array): void {
    if (this.isConnected) this.#call?.send(request);
  }

  stop(): void {
    this.#call?.cancel();
    this.#stopping.abort();
  }

  async #follow(retries: Retries): Promise<void> {
    const { connection, events } = this;
    const attach = {
      ...events.attach(),
      ...connection.nextAttempt(),
      ...connection.extras,
      support: connection.support,
    };
    const onResponse = (bytes: Uint8Array) => {
      this.#pings.hear();
      const response = fromBinary(PlayResponseSchema, bytes);
      if (!this.isConnected && response.update?.table) {
        retries.reset();
        this.isConnected = true;
        events.onConnection(true, response);
      }
      events.onResponse(response);
    };
    try {
      await new Promise<void>((resolve, reject) => {
        this.#stopping.signal.onabort = () => resolve();
        const onEnd = (error: unknown) => (error ? reject(error) : resolve());
        const request = { kind: { case: "attach", value: attach } } as const;
        const call = connection.open(TableService.method.play, request, { onResponse, onEnd });
        this.#call = call;
        const onSilence = (error: unknown) => {
          call.cancel();
          reject(error);
        };
        // A spectator has no turn to lose.
        if (!attach.spectate) this.#pings.watch(() => call.send(PING), onSilence);
      });
    } finally {
      this.#pings.stop();
      if (this.isConnected) {
        this.isConnected = false;
        events.onConnection(false);
      }
    }
  }
}
