/** One WebSocket, which carries many calls and notices those that have gone silent. See docs/socket.md. */

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import { connect } from "#websocket";
import { errorOf, TapeteError, transportError } from "../errors.js";
import {
  type ClientFrameSchema,
  ClientFramesSchema,
  type ServerFrame,
  ServerFramesSchema,
} from "../gen/tapete/v1/socket_pb.js";
import type { OpenWebSocket, TlsOptions } from "./websocket.js";

const LARGEST_REQUEST = 64 * 1024;
const LOOK_MS = 1000;
/** A socket that is younger is not left. Several seats may have met the same silence. */
const LEAST_LIFE_MS = 1000;

export interface Listener {
  /** If it throws, the call ends with that. */
  onResponse(response: Uint8Array): void;
  /** Called once, unless the call is cancelled. */
  onEnd(error?: unknown): void;
}

export interface Call {
  send(request: Uint8Array): void;
  cancel(): void;
}

interface OpenCall {
  readonly listener: Listener;
  readonly silenceMs: number;
  heardAt: number;
  wasOverdue: boolean;
}

export class Socket {
  isClosed = false;
  readonly #url: string;
  readonly #socket: OpenWebSocket;
  readonly #calls = new Map<number, OpenCall>();
  readonly #timer: ReturnType<typeof setInterval>;
  readonly #openedAt = performance.now();
  /** Until it has connected. */
  #unsent: Uint8Array<ArrayBuffer>[] | undefined = [];
  #lastNumber = 0;
  #heardAt = 0;
  #secondsToOpen: number;

  constructor(url: string, tls?: TlsOptions, secondsToOpen = Infinity) {
    this.#url = url;
    this.#secondsToOpen = secondsToOpen;
    this.#socket = connect(
      url,
      {
        onOpen: () => this.#flush(),
        onMessage: (message) => this.#take(message),
        onClose: (why) => this.#lose(why),
      },
      tls,
    );
    this.#timer = setInterval(() => this.#look(), LOOK_MS);
  }

  get hasConnected(): boolean {
    return !this.#unsent;
  }

  /** The call fails once nothing has come for it for `silenceMs`. The socket must not be closed. */
  open(method: string, token: string, request: Uint8Array, silenceMs: number, listener: Listener): Call {
    checkSize(request);
    const call = ++this.#lastNumber;
    this.#calls.set(call, { listener, silenceMs, heardAt: Date.now(), wasOverdue: false });
    this.#send({ call, kind: { case: "open", value: { method, token, request } } });
    return {
      send: (later) => {
        checkSize(later);
        if (this.#calls.has(call)) this.#send({ call, kind: { case: "request", value: later } });
      },
      cancel: () => this.#cancel(call),
    };
  }

  /** Every open call ends with the error. */
  close(error: TapeteError): void {
    if (this.isClosed) return;
    this.isClosed = true;
    clearInterval(this.#timer);
    this.#socket.close();
    for (const [number, call] of this.#calls) {
      this.#calls.delete(number);
      call.listener.onEnd(error);
    }
  }

  leave(): void {
    if (performance.now() > this.#openedAt + LEAST_LIFE_MS) this.#lose("It has stopped answering.");
  }

  #lose(why: string): void {
    this.close(transportError("UNAVAILABLE", `There is no connection to ${this.#url}. ${why}`.trim()));
  }

  #cancel(call: number): void {
    if (this.#calls.delete(call)) this.#send({ call, kind: { case: "cancel", value: {} } });
  }

  #send(frame: MessageInitShape<typeof ClientFrameSchema>): void {
    if (this.isClosed) return;
    const message = toBinary(ClientFramesSchema, create(ClientFramesSchema, { frames: [frame] }));
    if (this.#unsent) this.#unsent.push(message);
    else this.#socket.send(message);
  }

  #flush(): void {
    for (const message of this.#unsent ?? []) this.#socket.send(message);
    this.#unsent = undefined;
  }

  #take(message: Uint8Array): void {
    let frames: ServerFrame[];
    try {
      frames = fromBinary(ServerFramesSchema, message).frames;
    } catch {
      this.#lose("What came is not Tapete's.");
      return;
    }
    this.#heardAt = Date.now();
    for (const { call: number, response, end } of frames) {
      const call = this.#calls.get(number);
      if (!call) continue;
      call.heardAt = this.#heardAt;
      try {
        if (response) call.listener.onResponse(response);
      } catch (error) {
        this.#cancel(number);
        call.listener.onEnd(error);
      }
      if (end && this.#calls.delete(number)) call.listener.onEnd(end.code ? errorOf(end) : undefined);
    }
  }

  /**
   * It goes by the wall clock, which runs on while a device sleeps and however seldom a background tab's timers
   * fire. A call must be overdue at two looks, since after a pause its messages may be queued behind this timer.
   */
  #look(): void {
    this.#secondsToOpen -= LOOK_MS / 1000;
    if (!this.hasConnected && this.#secondsToOpen <= 0) this.#lose("It did not answer.");
    const now = Date.now();
    this.#heardAt = Math.min(this.#heardAt, now); // the clock may have been set back
    for (const [number, call] of this.#calls) {
      call.heardAt = Math.min(call.heardAt, now);
      const isOverdue = now - call.heardAt >= call.silenceMs;
      if (isOverdue && call.wasOverdue) this.#giveUp(number, call, now);
      call.wasOverdue = isOverdue;
    }
  }

  /** A browser cannot ping, so a socket on which nothing else has come either is taken for dead. */
  #giveUp(number: number, call: OpenCall, now: number): void {
    const error = new TapeteError("UNAVAILABLE", "SILENCE", "The server has gone silent.");
    if (now - this.#heardAt >= call.silenceMs) {
      this.close(error);
    } else {
      this.#cancel(number);
      call.listener.onEnd(error);
    }
  }
}

/** The server would close the socket, with all its other calls. */
function checkSize(request: Uint8Array): void {
  if (request.length > LARGEST_REQUEST) {
    const sentence = `The request has ${request.length} bytes, and the limit is ${LARGEST_REQUEST}.`;
    throw transportError("RESOURCE_EXHAUSTED", sentence);
  }
}
