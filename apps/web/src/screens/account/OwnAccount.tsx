/** Signing in and out, and taking or erasing all that the server keeps. */

import { downloadOwnData } from "@tapete/sdk";
import { deleteOwnAccount } from "../../session/account";
import { client } from "../../session/client";
import { signOut } from "../../session/sign-in";
import { BRAND } from "../../ui/brand";
import { CallButton } from "../../ui/CallButton";
import { ConfirmButton } from "../../ui/ConfirmButton";
import { saveFile } from "../../ui/save-file";
import { account } from "../../words/screens/account";
import { signingIn } from "../../words/screens/signing-in";
import { Section, SignInLink } from "./parts";

export function SignInState({ isLinked }: { isLinked: boolean }) {
  return (
    <div class="row spread">
      <p class="muted">{isLinked ? signingIn.isSignedIn() : signingIn.isGuest()}</p>
      {!isLinked && BRAND.signInUrl && <SignInLink />}
      {isLinked && (
        <button type="button" class="button" onClick={signOut}>
          {signingIn.signOut()}
        </button>
      )}
    </div>
  );
}

export function OwnData() {
  return (
    <Section title={account.data()}>
      <p class="muted">{signingIn.playerId({ id: client.playerId })}</p>
      <div class="row">
        <DownloadData />
        <ConfirmButton label={account.delete()} call={deleteOwnAccount}>
          <p>{account.deleteMeans()}</p>
          <p class="muted">{account.deleteLeaves()}</p>
        </ConfirmButton>
      </div>
    </Section>
  );
}

export function DownloadData() {
  const download = async () => saveFile(await downloadOwnData(client), account.dataFile());
  return <CallButton call={download}>{account.download()}</CallButton>;
}
