/** A WebSocket from `ws`, since Node 20 has none of its own. */

import WebSocket from "ws";
import type { Connect } from "./websocket.js";

export const connect: Connect = (url, events, tls) => {
  const socket = new WebSocket(url, { perMessageDeflate: false, ...tls });
  socket.on("open", () => events.onOpen());
  // A plain view, so that the bytes in messages are of the same class as in a browser.
  socket.on("message", (data: Buffer) =>
    events.onMessage(new Uint8Array(data.buffer, data.byteOffset, data.length)),
  );
  socket.on("error", (error) => events.onClose(error.message));
  socket.on("close", (_, reason) => events.onClose(reason.toString()));
  // A polite close would keep the process alive until a dead server had answered it.
  return { send: (message) => socket.send(message), close: () => socket.terminate() };
};
