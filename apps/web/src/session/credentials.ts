/** What this browser keeps of who its player is, and the JWT that the operator's sign-in page sends back. */

import { deviceStore, tabStore } from "./storage";

export interface KeptSession {
  player?: string;
  /** The server's own. It can outlast the JWT, and it lets a suspended player set limits. */
  token?: string;
  /** Without one, the player signs in by the SDK's device secret. */
  jwt?: string;
  /** No new guest is made until the player asks to start anew. */
  isDeleted?: boolean;
}

const SESSION = "tapete-web:1:session";
const LEFT_FROM = "tapete-web:1:left-to-sign-in";
export const DEVICE_SECRET = `tapete:${location.host}:secret`;

function read(text: string | null): KeptSession {
  try {
    return JSON.parse(text ?? "") ?? {};
  } catch {
    return {};
  }
}

export const keptSession = () => read(deviceStore.getItem(SESSION));
export const keepSession = (session: KeptSession) => deviceStore.setItem(SESSION, JSON.stringify(session));

/** Call it on leaving for the operator's page, so that the player comes back to the same screen. */
export const noteLeavingToSignIn = () => tabStore.setItem(LEFT_FROM, location.pathname + location.search);

const jwtInUrl = () => new URLSearchParams(location.hash.slice(1)).get("jwt");
const leftFrom = tabStore.getItem(LEFT_FROM);

/** Anyone can send a link with a JWT in it. It `wasAskedFor` only if this tab went to fetch it. */
export const arrival = { jwt: jwtInUrl(), wasAskedFor: leftFrom !== null };

tabStore.removeItem(LEFT_FROM);
if (arrival.jwt !== null) {
  history.replaceState(null, "", location.origin + (leftFrom ?? location.pathname + location.search));
}

addEventListener("hashchange", () => jwtInUrl() !== null && location.reload());

// All tabs are one player, so each follows when another signs out or changes account.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  const before = key === SESSION && read(oldValue).player;
  if (before && before !== read(newValue).player) location.reload();
});
