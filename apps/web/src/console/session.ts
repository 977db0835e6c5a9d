/** Who is at the console. Their token lasts as long as the tab, and is handed to any new tab that has none. */

import { signal } from "@preact/signals";
import { Client, TapeteError } from "@tapete/sdk";
import { StaffService, type StaffToken } from "@tapete/sdk/protos/v1/staff";
import { offers } from "../session/offers";
import { tabStore } from "../session/storage";
import { tell, tellError } from "../ui/Toasts";
import { entrance } from "../words/console/frame";

export type Role = "operator" | "support" | "auditor";
type Lapse = "spentLink" | "expired" | "invalid" | "wrongRole" | "signedOut";
type TabMessage = { wantsToken?: true; token?: string; ended?: string };

const TOKEN = "tapete-console:1:token";
const PATIENCE_MS = 10_000;

export const staff = signal<StaffToken>();
/** Why nobody is signed in, if someone has tried. */
export const lapse = signal<Lapse>();

export const hasRole = (...roles: Role[]) => roles.some((role) => role === staff.value?.role);

/** It has no storage, and so no player's secret. A call whose token is refused signs the tab out. */
class StaffClient extends Client {
  override call: Client["call"] = async (method, request, options) => {
    const { token } = this;
    try {
      return await super.call(method, request, options);
    } catch (error) {
      const isRefused = error instanceof TapeteError && error.code === "UNAUTHENTICATED";
      if (isRefused && token && token === this.token)
        forget(error.reason === "TOKEN_EXPIRED" ? "expired" : "invalid");
      throw error;
    }
  };
}

export const client = new StaffClient(location.origin, { people: true, patienceMs: PATIENCE_MS });

const codeInUrl = () => new URLSearchParams(location.hash.slice(1)).get("code");
let linkCode = codeInUrl();
if (linkCode !== null) history.replaceState(null, "", location.pathname + location.search);
addEventListener("hashchange", () => codeInUrl() !== null && location.reload());

const otherTabs = new BroadcastChannel("tapete-console:1");
const tellTabs = (message: TabMessage) => otherTabs.postMessage(message);
let hasAskedTabs = false;

otherTabs.onmessage = ({ data: { wantsToken, token, ended } }: MessageEvent<TabMessage>) => {
  if (wantsToken && staff.value) tellTabs({ token: client.token });
  if (token && hasAskedTabs && !client.token) signIn(token).catch(tellError);
  if (ended && ended === client.token) forget("signedOut");
};

/** By the link that opened the page, or else by the token of this tab or of another. */
export async function start(): Promise<void> {
  if (linkCode !== null) await spendLink(linkCode);
  linkCode = null;
  const token = tabStore.getItem(TOKEN);
  if (token) return signIn(token);
  hasAskedTabs = !lapse.value;
  if (hasAskedTabs) tellTabs({ wantsToken: true });
}

/** A token that is refused is a `lapse`. Any other failure is thrown. */
export async function signIn(token: string): Promise<void> {
  hasAskedTabs = false;
  client.token = token;
  try {
    const [own, games] = await Promise.all([
      client.call(StaffService.method.getOwnToken, {}),
      client.games(),
    ]);
    tabStore.setItem(TOKEN, token);
    offers.value = games;
    staff.value = own.token;
  } catch (error) {
    if (error instanceof TapeteError && error.reason === "WRONG_ROLE") forget("wrongRole");
    else if (client.token) throw error;
  }
}

/** The token is forgotten even if the server cannot be told to revoke it. */
export async function signOut(): Promise<void> {
  const { token } = client;
  await client.call(StaffService.method.signOut, {}).catch(() => tell(entrance.notRevoked()));
  tellTabs({ ended: token });
  forget("signedOut");
}

async function spendLink(code: string): Promise<void> {
  try {
    const { token } = await client.call(StaffService.method.useConsoleLink, { code }, { anonymous: true });
    tabStore.setItem(TOKEN, token);
  } catch (error) {
    if (!(error instanceof TapeteError) || error.isPassing) throw error;
    if (tabStore.getItem(TOKEN)) tell(entrance.stillSignedIn());
    else lapse.value = "spentLink";
  }
}

function forget(why: Lapse): void {
  client.token = "";
  tabStore.removeItem(TOKEN);
  lapse.value = why;
  staff.value = undefined;
}
