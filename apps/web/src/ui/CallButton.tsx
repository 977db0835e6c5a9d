/** Asking the server for something: once at a time, and saying why if it fails. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { tellError } from "./Toasts";

/** Gives a function that makes a call, and whether one is under way. */
export function useCall(): [(call: () => Promise<unknown>) => Promise<void>, boolean] {
  const [isBusy, setIsBusy] = useState(false);
  const run = async (call: () => Promise<unknown>) => {
    if (isBusy) return;
    setIsBusy(true);
    await call().catch(tellError);
    setIsBusy(false);
  };
  return [run, isBusy];
}

interface Props {
  call(): Promise<unknown>;
  isMain?: boolean;
  children: ComponentChildren;
}

export function CallButton({ call, isMain, children }: Props) {
  const [run, isBusy] = useCall();
  return (
    <button
      type="button"
      class={`button ${isMain ? "primary" : ""}`}
      aria-disabled={isBusy}
      onClick={() => run(call)}
    >
      {children}
    </button>
  );
}
