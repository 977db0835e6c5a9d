/** A socket to each service, since a gateway routes by path. Each is opened when a call needs it. */

import type { DescMethod } from "@bufbuild/protobuf";
import { clientClosed } from "../errors.js";
import { Socket } from "./socket.js";
import type { TlsOptions } from "./websocket.js";

const SERVICES = {
  lobby: "tapete.v1.LobbyService",
  table: "tapete.v1.TableService",
  wallet: "tapete.v1.WalletService",
  jackpot: "tapete.v1.JackpotService",
};

export type Service = keyof typeof SERVICES;

/** For services that are not behind one address. Each is a URL, or several with commas, which are tried in turn. */
export type Addresses = Record<Service, string>;

export class Sockets {
  isClosed = false;
  /** Of the lobby's first address. */
  readonly host: string;
  readonly #urls: Record<Service, URL[]>;
  readonly #open: Partial<Record<Service, Socket>> = {};
  readonly #failures = { lobby: 0, table: 0, wallet: 0, jackpot: 0 };
  readonly #tls: TlsOptions | undefined;
  readonly #firstTurn = Math.floor(Math.random() * 1000);

  constructor(address: string | Addresses, tls?: TlsOptions) {
    const urlsOf = (service: Service) =>
      (typeof address === "string" ? address : address[service]).split(",").map((one) => urlOf(one, service));
    this.#urls = {
      lobby: urlsOf("lobby"),
      table: urlsOf("table"),
      wallet: urlsOf("wallet"),
      jackpot: urlsOf("jackpot"),
    };
    this.host = this.#urls.lobby[0]?.host ?? "";
    this.#tls = tls;
  }

  to(service: Service): Socket {
    if (this.isClosed) throw clientClosed();
    let socket = this.#open[service];
    if (!socket || socket.isClosed) {
      const urls = this.#urls[service];
      urls.push(...urls.splice(0, socket ? 1 : this.#firstTurn % urls.length));
      this.#failures[service] = socket && !socket.hasConnected ? this.#failures[service] + 1 : 0;
      // A host that has vanished does not refuse.
      const secondsToOpen = urls.length > 1 ? Math.min(2 ** this.#failures[service], 5) : Infinity;
      socket = this.#open[service] = new Socket(String(urls[0]), this.#tls, secondsToOpen);
    }
    return socket;
  }

  leave(service: Service): void {
    this.#open[service]?.leave();
  }

  close(): void {
    this.isClosed = true;
    for (const socket of Object.values(this.#open)) socket.close(clientClosed());
  }
}

/** The lobby also serves accounts, records and every other service that has no process of its own. */
export function serviceOf(method: DescMethod): Service {
  if (method.parent.typeName === "tapete.v1.PublicLogService") return "table";
  const services = Object.keys(SERVICES) as Service[];
  return services.find((service) => SERVICES[service] === method.parent.typeName) ?? "lobby";
}

function urlOf(address: string, service: Service): URL {
  if (!/^(ws|http)s?:\/\/[^/]/i.test(address.trim())) {
    throw new TypeError(`An address is the web port's URL, such as ws://127.0.0.1:7500, not "${address}".`);
  }
  const url = new URL(address.trim().replace(/^http/i, "ws"));
  url.pathname = `${url.pathname.replace(/\/+$/, "")}/${SERVICES[service]}/socket`;
  url.hash = "";
  return url;
}
