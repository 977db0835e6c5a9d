/** A JWT has come for an account that is not the player's own so far. Only they can say whether it is theirs. */

import { linkAccount } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { arrival } from "../../session/credentials";
import { adopt, offeredJwt, reasonOf } from "../../session/sign-in";
import { CallButton } from "../../ui/CallButton";
import { tell } from "../../ui/Toasts";
import { signingIn } from "../../words/screens/signing-in";

export default function JwtOffer({ jwt, canLink }: { jwt: string; canLink: boolean }) {
  const [isTaken, setIsTaken] = useState(false);
  const close = () => {
    offeredJwt.value = undefined;
  };
  const link = async () => {
    try {
      await linkAccount(client, jwt);
      tell(signingIn.linked());
      close();
    } catch (error) {
      if (reasonOf(error) !== "ACCOUNT_TAKEN") throw error;
      setIsTaken(true);
    }
  };
  const change = async () => {
    await adopt(jwt, { isLinked: !canLink });
    location.reload();
  };
  return (
    <Page title={signingIn.offer()} isBare>
      <p>{signingIn.offerWarning()}</p>
      {isTaken && <p role="alert">{signingIn.taken()}</p>}
      {canLink && !isTaken && (
        <div class="panel stack">
          <p>{signingIn.linkMeans()}</p>
          <CallButton call={link} isMain={arrival.wasAskedFor}>
            {signingIn.link()}
          </CallButton>
        </div>
      )}
      <div class="panel stack">
        <p>{canLink ? signingIn.changeFromGuest() : signingIn.changeFromAccount()}</p>
        <CallButton call={change}>{signingIn.change()}</CallButton>
      </div>
      <button type="button" class={`button ${arrival.wasAskedFor ? "" : "primary"}`} onClick={close}>
        {signingIn.stay()}
      </button>
    </Page>
  );
}
