/** What a player has chosen on this device. */

import { effect, type Signal, signal } from "@preact/signals";
import { deviceStore } from "./storage";

function kept(name: string, usual: string): Signal<string> {
  const key = `tapete-web:1:${name}`;
  const value = signal(deviceStore.getItem(key) ?? usual);
  effect(() => (value.value === usual ? deviceStore.removeItem(key) : deviceStore.setItem(key, value.value)));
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
