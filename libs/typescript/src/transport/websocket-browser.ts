/** The platform's own WebSocket. */

import type { Connect } from "./websocket.js";

export const connect: Connect = (url, events) => {
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => events.onOpen();
  socket.onmessage = ({ data }) => events.onMessage(new Uint8Array(data));
  socket.onclose = ({ reason }) => events.onClose(reason);
  return {
    // While it closes, `onclose` is still to come, and a send would only print an error.
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(message),
    close: () => socket.close(),
  };
};
