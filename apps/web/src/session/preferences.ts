/** What a player has chosen on this device. */

import { effect, type Signal, signal } from "@preact/signals";

function kept(name: string, usual: string): Signal<string> {
  const key = `tapete-web:1:${name}`;
  const value = signal(localStorage.getItem(key) ?? usual);
  effect(() =>
    value.value === usual ? localStorage.removeItem(key) : localStorage.setItem(key, value.value),
  );
  return value;
}

export const preferences = {
  /** Empty for the browser's. */
  language: kept("language", ""),
  /** `on` or `off`. */
  sound: kept("sound", "on"),
  /** `calm`, or `quick`, at which no move waits for the one before to have been seen. */
  pace: kept("pace", "calm"),
};
