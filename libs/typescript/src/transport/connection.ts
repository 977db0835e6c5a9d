/** The token, and any RPC made with it and tried again. */

import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { TapeteError, transportError } from "../errors.js";
import type { Session } from "../gen/tapete/v1/lobby_pb.js";
import { randomId } from "../random.js";
import { type KeyValueStorage, Records } from "../storage.js";
import { CLIENT_LEVEL, LOG_FORMAT, RULES } from "../support.js";
import { responsesOf } from "./responses.js";
import { Retries } from "./retries.js";
import type { Call, Listener } from "./socket.js";
import { type Addresses, type Service, Sockets, serviceOf } from "./sockets.js";
import type { TlsOptions } from "./websocket.js";

const CALL_MS = 10_000;
/** Idle streams have a heartbeat every five seconds, so one that is silent for this long is dead. */
const SILENCE_MS = 12_000;
/** The same, as the `silenceMs` of the streams whose heartbeat comes every 20 seconds. */
export const LONG_SILENCE_MS = 45_000;
const LONG_WORK_MS = 600_000;

export interface ClientOptions {
  /** Where the device secret and the seat are kept. Without one, nothing outlives the client. */
  storage?: KeyValueStorage;
  /** What its keys begin with. By default `tapete:HOST:`, so that no server is sent another's secret. */
  storagePrefix?: string;
  /** Told when the storage fails in mid-play, as when it is full. By default `console.warn`. */
  onStorageError?: (error: unknown) => void;
  /** An operator's or auditor's token. A player signs in instead. */
  token?: string;
  /** How long a call or stream goes on being retried before its error is thrown. By default a minute. */
  patienceMs?: number;
  /** By game, the newest version of its rules that the app can draw, where that differs from `RULES`. */
  rules?: Record<string, number>;
  /** Asks every table for `structuredMoves` beside `legalMoves`. */
  structuredMoves?: boolean;
  /** Asks every table for its seats' names and connections. */
  people?: boolean;
  tls?: TlsOptions;
}

export interface CallOptions {
  /** Gives the call up, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** Which process to ask, for a method that each of them serves. */
  service?: Service;
  /** Sends no token, and never renews it. The calls that sign in need this. */
  anonymous?: boolean;
  /** How long to wait for a response before trying again. */
  silenceMs?: number;
}

type Method<Kind, I extends DescMessage, O extends DescMessage> = DescMethod & {
  methodKind: Kind;
  input: I;
  output: O;
};

type SignIn = () => Promise<Session | undefined>;

export class Connection {
  token: string;
  /** Empty until a player has signed in. */
  playerId = "";
  readonly patienceMs: number;
  /** For the requests that take a `ClientSupport`. */
  readonly support: { level: number; rules: Record<string, number>; logFormat: number };
  /** What each table is asked to send besides. */
  readonly extras: { structuredMoves: boolean; people: boolean };
  /** @internal */
  readonly records: Records | undefined;
  readonly #sockets: Sockets;
  readonly #pauses = new Set<() => void>();
  readonly #id = randomId(12);
  #attempts = 0;
  #signIn: SignIn | undefined;
  #renewal: Promise<void> | undefined;

  /** `address` is the web port's URL, such as `ws://127.0.0.1:7500` or `https://play.example.com`. */
  constructor(address: string | Addresses, options: ClientOptions = {}) {
    this.#sockets = new Sockets(address, options.tls);
    this.token = options.token ?? "";
    this.patienceMs = options.patienceMs ?? 60_000;
    this.support = { level: CLIENT_LEVEL, rules: { ...RULES, ...options.rules }, logFormat: LOG_FORMAT };
    this.extras = { structuredMoves: options.structuredMoves ?? false, people: options.people ?? false };
    const prefix = options.storagePrefix ?? `tapete:${this.#sockets.host}:`;
    this.records =
      options.storage && new Records(options.storage, prefix, options.onStorageError ?? console.warn);
  }

  /** Ends every call and stream. It gives up no ticket or seat, and leaves the storage as it is. */
  close(): void {
    this.#sockets.close();
    for (const end of this.#pauses) end();
  }

  /** Any RPC that has one response, such as `WalletService.method.getBalance`. Throws TapeteError. */
  async call<I extends DescMessage, O extends DescMessage>(
    method: Method<"unary", I, O>,
    request: MessageInitShape<I>,
    options: CallOptions = {},
  ): Promise<MessageShape<O>> {
    const responses = this.#responses(method, () => request, { silenceMs: CALL_MS, ...options }, false);
    let answer: MessageShape<O> | undefined;
    for await (const response of responses) answer = response;
    if (!answer) throw transportError("INTERNAL", `${method.name} ended with no response.`);
    return answer;
  }

  /** Every page of any list RPC. */
  async *pages<I extends DescMessage, O extends DescMessage>(
    method: Method<"unary", I, O>,
    request: MessageInitShape<I>,
    options?: CallOptions,
  ): AsyncGenerator<MessageShape<O>, void> {
    for (let asked = request; ; ) {
      const page = await this.call(method, asked, options);
      yield page;
      const pageToken = (page as { nextPageToken?: string }).nextPageToken;
      if (!pageToken) return;
      asked = { ...request, pageToken };
    }
  }

  /** Any streaming RPC that has heartbeats and can be made again. `request` gives the request for each try. */
  follow<I extends DescMessage, O extends DescMessage>(
    method: Method<"server_streaming", I, O>,
    request: () => MessageInitShape<I>,
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, void> {
    return this.#responses(method, request, options, true);
  }

  /** A streaming RPC that cannot be resumed. It is retried only until its first response. */
  once<I extends DescMessage, O extends DescMessage>(
    method: Method<"server_streaming", I, O>,
    request: MessageInitShape<I>,
    options: CallOptions = {},
  ): AsyncGenerator<MessageShape<O>, void> {
    return this.#responses(method, () => request, { silenceMs: LONG_WORK_MS, ...options }, false);
  }

  /** @internal One try of a call, with no retry. */
  open<I extends DescMessage>(
    method: DescMethod & { input: I },
    request: MessageInitShape<I>,
    listener: Listener,
    { service = serviceOf(method), anonymous, silenceMs = SILENCE_MS }: CallOptions = {},
  ): Call {
    const path = `/${method.parent.typeName}/${method.name}`;
    const bytes = toBinary<I>(method.input, create<I>(method.input, request));
    return this.#sockets.to(service).open(path, anonymous ? "" : this.token, bytes, silenceMs, listener);
  }

  /** @internal The next call to the service makes a new one, to another address if there is one. */
  leaveConnection(service: Service): void {
    this.#sockets.leave(service);
  }

  /** @internal So that a stream that was given up, and arrives late, cannot take the seat from its successor. */
  nextAttempt(): { clientId: string; attempt: bigint } {
    return { clientId: this.#id, attempt: BigInt(++this.#attempts) };
  }

  /** @internal Signs in now, and in the same way whenever the token is refused. */
  async keepSignedIn(signIn: SignIn): Promise<void> {
    const session = await signIn();
    this.token = session?.token ?? "";
    this.playerId = session?.playerId ?? "";
    this.#signIn = signIn;
    this.#renewal = undefined;
  }

  /** @internal */
  stopSigningIn(): void {
    this.#signIn = undefined;
  }

  /** @internal Renews the token, and tells whether that is possible. All who ask meanwhile share one sign-in. */
  async signInAgain(): Promise<boolean> {
    if (!this.#signIn) return false;
    this.#renewal ??= this.#renew(this.#signIn);
    const renewal = this.#renewal;
    try {
      await renewal;
    } finally {
      if (this.#renewal === renewal) this.#renewal = undefined;
    }
    return true;
  }

  /** @internal It ends early if the signal is aborted or the client closed, so the caller's next step must check. */
  pause(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#pauses.delete(end);
        signal?.removeEventListener("abort", end);
        resolve();
      };
      const timer = setTimeout(end, this.#sockets.isClosed || signal?.aborted ? 0 : ms);
      this.#pauses.add(end);
      signal?.addEventListener("abort", end);
    });
  }

  async #renew(signIn: SignIn): Promise<void> {
    const session = await signIn();
    if (this.#signIn !== signIn) return; // the app has signed in by itself meanwhile
    if (session?.playerId !== this.playerId) {
      const sentence =
        `Signing in again gave another player than ${this.playerId}, whose account may have been deleted. ` +
        "Sign in anew to go on as someone else.";
      throw new TapeteError("UNAUTHENTICATED", "PLAYER_CHANGED", sentence);
    }
    this.token = session.token;
  }

  async *#responses<I extends DescMessage, O extends DescMessage>(
    method: Method<unknown, I, O>,
    request: () => MessageInitShape<I>,
    options: CallOptions,
    canResume: boolean,
  ): AsyncGenerator<MessageShape<O>, void> {
    const retries = new Retries(this, options);
    const open = (listener: Listener) => this.open<I>(method, request(), listener, options);
    for (let mayRetry = true; ; ) {
      try {
        for await (const response of responsesOf(open, options.signal)) {
          retries.reset();
          mayRetry = canResume;
          yield fromBinary<O>(method.output, response);
        }
        return;
      } catch (error) {
        if (!mayRetry) throw error;
        await retries.after(error);
      }
    }
  }
}
