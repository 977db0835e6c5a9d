/** A seat's actions that have had no answer yet. Each is sent again, with its id, until it has one. */

import { create, toBinary } from "@bufbuild/protobuf";
import { MoveRefused } from "../errors.js";
import { type Action, type Answer, PlayRequestSchema, TableService } from "../gen/tapete/v1/table_pb.js";
import type { Connection } from "../transport/connection.js";
import type { PlayStream } from "./stream.js";

interface Pending {
  readonly action: Action;
  resolve(answer: Answer): void;
  reject(error: unknown): void;
}

export class PendingActions {
  readonly #pending = new Map<string, Pending>();
  #end: { error: unknown } | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly tableId: string,
    private readonly stream: PlayStream,
    /** Called before an action is first sent, and with its answer once it has one. */
    private readonly onChange: (action: Action, answer?: Answer) => void,
  ) {}

  get all(): Action[] {
    return Array.from(this.#pending.values(), ({ action }) => action);
  }

  /** Rejects with MoveRefused. */
  add(action: Action): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const pending = { action, resolve, reject };
      this.#pending.set(action.id, pending);
      this.onChange(action);
      this.#send(pending);
    });
  }

  sendAgain(): void {
    for (const pending of this.#pending.values()) this.#send(pending);
  }

  take(answer: Answer): void {
    const pending = this.#pending.get(answer.actionId);
    if (!pending) return;
    const refused = answer.refusal && new MoveRefused(answer.refusal);
    if (refused?.code === "rate_limited" && pending.action.kind.case !== "emote") {
      void this.connection.pause(Number(refused.params.retry_ms)).then(() => this.#send(pending));
      return;
    }
    this.#pending.delete(answer.actionId);
    this.onChange(pending.action, answer);
    if (refused) pending.reject(refused);
    else pending.resolve(answer);
  }

  /** The stream is over, with an error or without. */
  end(error: unknown): void {
    this.#end = { error };
    this.sendAgain();
  }

  #send(pending: Pending): void {
    const { action } = pending;
    if (!this.#pending.has(action.id)) return;
    if (this.#end?.error) {
      pending.reject(this.#end.error);
    } else if (this.#end) {
      // Only the table knows whether this action was in time.
      this.connection
        .call(TableService.method.move, { tableId: this.tableId, action })
        .then(({ answer }) => answer && this.take(answer), pending.reject);
    } else {
      try {
        const request = create(PlayRequestSchema, { kind: { case: "action", value: action } });
        this.stream.send(toBinary(PlayRequestSchema, request));
      } catch (error) {
        this.#pending.delete(action.id);
        this.onChange(action);
        pending.reject(error);
      }
    }
  }
}
