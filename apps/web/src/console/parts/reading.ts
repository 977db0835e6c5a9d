/** Reading what a screen shows, and reading it again after each change that is made here. */

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Load, useLoad } from "../../ui/Loaded";

const LIVE_MS = 10_000;

export const changesMade = signal(0);

type Read<Value> = (stop: AbortSignal) => Promise<Value>;

export function useRead<Value>(read: Read<Value>, keys: unknown[] = []): Load<Value> {
  return useLoad(read, keys, changesMade.value);
}

/** The same, and again every few seconds. */
export function useLive<Value>(read: Read<Value>, keys: unknown[] = []): Load<Value> {
  const load = useRead(read, keys);
  useAgain(load, LIVE_MS);
  return load;
}

/** Reloads a while after each answer, unless the tab is out of view. With no `afterMs` it does not. */
export function useAgain({ value, problem, reload }: Load<unknown>, afterMs?: number): void {
  useEffect(() => {
    if (!afterMs || (value === undefined && !problem)) return;
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      reload();
    }, afterMs);
    return () => clearInterval(timer);
  }, [value, problem, afterMs]);
}

/** The items of every page of a list. */
export async function* itemsOf<Field extends string, Page extends Record<Field, unknown[]>>(
  pages: AsyncIterable<Page>,
  field: Field,
): AsyncGenerator<Page[Field][number]> {
  for await (const page of pages) yield* page[field] as Page[Field][number][];
}
