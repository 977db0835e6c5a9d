import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { common } from "../words/common";
import { CallButton } from "./CallButton";
import { Dialog } from "./Dialog";

interface Props {
  label: string;
  call(): Promise<unknown>;
  /** What will happen. */
  children: ComponentChildren;
}

/** A button for what cannot be undone, which asks first. */
export function ConfirmButton({ label, call, children }: Props) {
  const [isAsking, setIsAsking] = useState(false);
  const close = () => setIsAsking(false);
  return (
    <>
      <button type="button" class="button" aria-haspopup="dialog" onClick={() => setIsAsking(true)}>
        {label}
      </button>
      {isAsking && (
        <Dialog title={label} onClose={close}>
          {children}
          <div class="row answers">
            <button type="button" class="button primary" onClick={close}>
              {common.cancel()}
            </button>
            {/* It closes on a failure too, since it would cover the toast that says why. */}
            <CallButton call={() => call().finally(close)}>{label}</CallButton>
          </div>
        </Dialog>
      )}
    </>
  );
}
