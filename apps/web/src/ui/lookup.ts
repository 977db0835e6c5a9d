/** Looking things up by id while drawing. All that a screen asks for are fetched in one call. */

import { signal } from "@preact/signals";

const KEPT_MS = 60_000;

export function lookup<Value>(fetch: (ids: string[]) => Promise<ReadonlyMap<string, Value>>) {
  const known = signal<ReadonlyMap<string, Value | undefined>>(new Map());
  const askedAt = new Map<string, number>();
  const wanted = new Set<string>();

  async function fetchWanted(): Promise<void> {
    const ids = [...wanted];
    wanted.clear();
    try {
      const found = await fetch(ids);
      known.value = new Map([...known.value, ...ids.map((id) => [id, found.get(id)] as const)]);
    } catch {
      for (const id of ids) askedAt.delete(id); // the next drawing asks again
    }
  }

  /** Undefined until it has come, and if there is none. A component that calls this is drawn again then. */
  function get(id: string): Value | undefined {
    if (id && Date.now() - (askedAt.get(id) ?? 0) > KEPT_MS) {
      askedAt.set(id, Date.now());
      if (!wanted.size) setTimeout(fetchWanted);
      wanted.add(id);
    }
    return known.value.get(id);
  }

  /** After it has changed. Whatever shows it is drawn again. */
  function forget(id: string): void {
    askedAt.delete(id);
    get(id);
  }

  return { get, forget };
}
