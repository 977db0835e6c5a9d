/** Fetching what a screen shows, with its states for loading, failed and empty. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { common } from "../words/common";
import { sentenceFor } from "./Toasts";

export interface Load<Value> {
  value?: Value;
  /** What to tell the player. */
  problem?: string;
  /** The value stays until the new one has come. */
  reload(): void;
}

/**
 * Loads anew whenever `keys` change, and as `reload` does whenever `version` does.
 *
 * `load` may `show` values as they come, until `stop` is aborted.
 */
export function useLoad<Value>(
  load: (stop: AbortSignal, show: (value: Value) => void) => Promise<Value | undefined>,
  keys: unknown[],
  version?: unknown,
): Load<Value> {
  const [state, setState] = useState<{ value?: Value; problem?: string; keys?: unknown[] }>({});
  const [tries, setTries] = useState(0);
  useEffect(() => {
    const leaving = new AbortController();
    const show = (value?: Value) => {
      if (value !== undefined && !leaving.signal.aborted) setState({ value, keys });
    };
    setState((before) => ({ ...before, problem: undefined }));
    load(leaving.signal, show).then(show, (error) => {
      if (!leaving.signal.aborted) setState({ problem: sentenceFor(error), keys });
    });
    return () => leaving.abort();
  }, [...keys, tries, version]);
  const isCurrent = keys.every((key, index) => key === state.keys?.[index]);
  return { ...(isCurrent && state), reload: () => setTries((count) => count + 1) };
}

interface Props<Value> {
  from: Load<Value>;
  /** What to say in place of an empty list. */
  empty?: string;
  children(value: Value): ComponentChildren;
}

export function Loaded<Value>({ from: { value, problem, reload }, empty, children }: Props<Value>) {
  if (problem) {
    return (
      <div class="notice" role="alert">
        <p>{problem}</p>
        <button type="button" class="button" onClick={reload}>
          {common.tryAgain()}
        </button>
      </div>
    );
  }
  if (value === undefined) return <Loading />;
  if (empty && Array.isArray(value) && !value.length) return <p class="notice">{empty}</p>;
  return <>{children(value)}</>;
}

export function Loading() {
  return (
    <p class="notice loading" role="status">
      {common.loading()}
    </p>
  );
}
