/** Reading what a screen shows, and reading it again after each change that is made here. */

import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { type Load, useLoad } from "../../ui/Loaded";

const LIVE_MS = 10_000;

export const changesMade = signal(0);

type Read<Value> = (stop: AbortSignal) => Promise<Value>;

export function useRead<Value>(read: Read<Value>, keys: unknown[] = []): Load<Value> {
  return useLoad(read, keys, changesMade.value);
}

/** The same, and again a while after each answer, for as long as the tab is in view. */
export function useLive<Value>(read: Read<Value>, keys: unknown[] = [], everyMs = LIVE_MS): Load<Value> {
  const [answers, setAnswers] = useState(0);
  const load = useRead((stop) => read(stop).finally(() => setAnswers((count) => count + 1)), keys);
  useEffect(() => {
    const timer = setInterval(() => {
      if (document.hidden) return;
      clearInterval(timer);
      load.reload();
    }, everyMs);
    return () => clearInterval(timer);
  }, [answers]);
  return load;
}

/** The items of every page of a list. */
export async function* itemsOf<Field extends string, Page extends Record<Field, unknown[]>>(
  pages: AsyncIterable<Page>,
  field: Field,
): AsyncGenerator<Page[Field][number]> {
  for await (const page of pages) yield* page[field] as Page[Field][number][];
}
