/** In place of every screen, for one who must sign in, is suspended, or has been deleted. */

import { Page } from "../../frame/Page";
import { type Lockout, suspendedUntil } from "../../session/account";
import { client } from "../../session/client";
import { keptSession } from "../../session/credentials";
import { signOut, startAnew } from "../../session/sign-in";
import { BRAND } from "../../ui/brand";
import { time } from "../../words";
import { common } from "../../words/common";
import { signingIn } from "../../words/screens/signing-in";
import { Limits } from "./Limits";
import { DownloadData } from "./OwnAccount";
import { SignInLink } from "./parts";

export default function LockedOut({ why }: { why: Lockout }) {
  const mustSignIn = why === "noGuests" || why === "expired";
  const player = client.playerId || keptSession().player;
  const canSetLimits = why === "suspended" && client.token !== "";
  return (
    <Page title={signingIn[why]()} isBare>
      {why === "suspended" && suspendedUntil.value > 0 && (
        <p>
          <b>{signingIn.suspendedUntil({ when: time(suspendedUntil.value) })}</b>
        </p>
      )}
      <p>{signingIn[`${why}Means`]()}</p>
      {mustSignIn && !BRAND.signInUrl && <p>{signingIn.noPage()}</p>}
      {why === "suspended" && player && <p class="muted">{signingIn.playerId({ id: player })}</p>}
      <div class="row">
        {mustSignIn && BRAND.signInUrl && <SignInLink />}
        {why === "deleted" && (
          <button type="button" class="button primary" onClick={startAnew}>
            {signingIn.startAnew()}
          </button>
        )}
        {why === "suspended" && (
          <button type="button" class="button" onClick={() => location.reload()}>
            {common.tryAgain()}
          </button>
        )}
        {canSetLimits && <DownloadData />}
        {why !== "deleted" && keptSession().jwt && (
          <button type="button" class="button" onClick={signOut}>
            {signingIn.signOut()}
          </button>
        )}
      </div>
      {canSetLimits && <Limits />}
    </Page>
  );
}
