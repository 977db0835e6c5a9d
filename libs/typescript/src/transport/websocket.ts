/** The little that the SDK needs of a WebSocket. package.json's `#websocket` picks the browser's or Node's. */

export interface WebSocketEvents {
  onOpen(): void;
  onMessage(message: Uint8Array): void;
  /** It may be called more than once. */
  onClose(why: string): void;
}

export interface OpenWebSocket {
  send(message: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

/** For Node. A browser makes these choices itself. */
export interface TlsOptions {
  /** The certificates to trust, in PEM. */
  ca?: string;
  /** The name to expect in the server's certificate. */
  servername?: string;
}

export type Connect = (url: string, events: WebSocketEvents, tls?: TlsOptions) => OpenWebSocket;
