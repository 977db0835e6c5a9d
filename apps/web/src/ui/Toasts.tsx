/** Short messages that appear over any screen, and go by themselves. */

import { signal } from "@preact/signals";
import { TapeteError } from "@tapete/sdk";
import { useLayoutEffect, useRef } from "preact/hooks";
import { words } from "../words";
import { common } from "../words/common";

const SHOWN_MS = 4000;
const MOST_SHOWN = 2;

const shown = signal<{ text: string }[]>([]);

export function tell(text: string): void {
  const toast = { text };
  shown.value = [...shown.value.filter((each) => each.text !== text), toast].slice(-MOST_SHOWN);
  setTimeout(() => {
    shown.value = shown.value.filter((each) => each !== toast);
  }, SHOWN_MS);
}

export function sentenceFor(error: unknown): string {
  if (error instanceof TapeteError) return words.error(error);
  console.error(error);
  return common.failed();
}

export const tellError = (error: unknown) => tell(sentenceFor(error));

/** A popover, and raised again for each message, since nothing else is drawn above an open dialog. */
export function Toasts() {
  const layer = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (document.querySelector("dialog[open]")) layer.current?.togglePopover?.(false);
    layer.current?.togglePopover?.(true);
  }, [shown.value]);
  return (
    <div class="toasts" role="alert" popover="manual" ref={layer}>
      {shown.value.map(({ text }) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}
