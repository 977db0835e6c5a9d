/** What changes while a lobby screen is open: streams, what has to be asked for again, and the time. */

import { useEffect, useState } from "preact/hooks";
import { keepFollowing, pause } from "../../session/client";
import { type Load, useLoad } from "../../ui/Loaded";

const POLL_MS = 3000;

/** The latest item of a stream. */
export function useFollowed<Item>(
  open: (stop: AbortSignal) => AsyncIterable<Item>,
  keys: unknown[],
): Load<Item> {
  return useLoad<Item>(async (stop, show) => {
    await keepFollowing(() => open(stop), show, stop);
    return undefined;
  }, keys);
}

/** For what the server has no stream of. It is not asked for again while the page is hidden. */
export function usePolled<Item>(ask: () => Promise<Item>, keys: unknown[], everyMs = POLL_MS): Load<Item> {
  return useFollowed(async function* (stop) {
    while (!stop.aborted) {
      yield await ask();
      do await pause(everyMs);
      while (document.hidden && !stop.aborted);
    }
  }, keys);
}

/** The component is drawn again each second. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** As `4:05` or `1:04:05`, and never below zero. */
export function clockTime(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const time = new Date((seconds % 3600) * 1000).toISOString().slice(14, 19);
  return seconds < 3600 ? time.replace(/^0/, "") : `${Math.floor(seconds / 3600)}:${time}`;
}

export async function collect<Item>(items: AsyncIterable<Item>, most = Infinity): Promise<Item[]> {
  const found: Item[] = [];
  for await (const item of items) if (found.push(item) >= most) break;
  return found;
}
