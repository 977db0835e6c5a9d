/** One try of a call, as an async iterator. */

import { TapeteError } from "../errors.js";
import { Changes } from "./changes.js";
import type { Call, Listener } from "./socket.js";

/** A socket has no flow control for each call, so what a slow reader has yet to take waits here. */
const MOST_UNREAD_BYTES = 32 * 1024 * 1024;

export async function* responsesOf(
  open: (listener: Listener) => Call,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array, void> {
  signal?.throwIfAborted();
  const unread: Uint8Array[] = [];
  const changes = new Changes();
  const wake = () => changes.notify();
  let unreadBytes = 0;
  let end: { error: unknown } | undefined;
  const call = open({
    onResponse(response) {
      unreadBytes += response.length;
      if (unreadBytes > MOST_UNREAD_BYTES) {
        throw new TapeteError(
          "RESOURCE_EXHAUSTED",
          "TOO_SLOW",
          "You have stopped reading this stream.",
          {},
          100,
        );
      }
      unread.push(response);
      wake();
    },
    onEnd(error) {
      end = { error };
      wake();
    },
  });
  signal?.addEventListener("abort", wake);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const response = unread.shift();
      if (response) {
        unreadBytes -= response.length;
        yield response;
      } else if (end?.error) throw end.error;
      else if (end) return;
      else await changes.next();
    }
  } finally {
    signal?.removeEventListener("abort", wake);
    call.cancel();
  }
}
