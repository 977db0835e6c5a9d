import { useState } from "preact/hooks";
import { Action } from "../../board/controls";
import { Dialog } from "../../ui/Dialog";
import { common } from "../../words/common";

interface Props {
  label: string;
  /** What the move comes to. */
  warning: string;
  onConfirm(): void;
}

/** An `Action` that ends the player's match, and so asks first. */
export function LastMove({ label, warning, onConfirm }: Props) {
  const [isAsking, setIsAsking] = useState(false);
  const close = () => setIsAsking(false);
  const confirm = () => {
    close();
    onConfirm();
  };
  return (
    <>
      <Action onTouch={() => setIsAsking(true)}>{label}</Action>
      {isAsking && (
        <Dialog title={label} onClose={close}>
          <p>{warning}</p>
          <div class="row">
            <Action isMain onTouch={confirm}>
              {label}
            </Action>
            <Action onTouch={close}>{common.cancel()}</Action>
          </div>
        </Dialog>
      )}
    </>
  );
}
