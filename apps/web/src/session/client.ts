/** The one connection to the server, and following its streams for as long as the page is open. */

import { computed, signal } from "@preact/signals";
import { Client, TapeteError } from "@tapete/sdk";
import { deviceStore } from "./storage";

/** What a player asks for fails after this long, so that it cannot happen when they have long since given up. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 1000;

export const client = new Client(location.origin, {
  storage: deviceStore,
  structuredMoves: true,
  people: true,
  patienceMs: PATIENCE_MS,
});

const hasNetwork = signal(navigator.onLine);
const brokenStreams = signal(0);
export const isOffline = computed(() => !hasNetwork.value || brokenStreams.value > 0);

for (const change of ["online", "offline"]) {
  addEventListener(change, () => {
    hasNetwork.value = navigator.onLine;
  });
}

export const isPassing = (error: unknown) => error instanceof TapeteError && error.isPassing;
export const pause = (ms = RETRY_MS) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives each item of a stream to `take`, and opens it again after any outage. It throws what will not pass. */
export async function keepFollowing<Item>(
  open: () => AsyncIterable<Item>,
  take: (item: Item) => void,
  stop?: AbortSignal,
): Promise<void> {
  let isBroken = false;
  const mark = (broken: boolean) => {
    brokenStreams.value += Number(broken) - Number(isBroken);
    isBroken = broken;
  };
  try {
    while (!stop?.aborted) {
      try {
        for await (const item of open()) {
          mark(false);
          take(item);
        }
        return;
      } catch (error) {
        if (stop?.aborted) return;
        if (!isPassing(error)) throw error;
        mark(true);
        await pause();
      }
    }
  } finally {
    mark(false);
  }
}
