/** Giving out the player's own friend code, and asking by another's. */

import { friendCode, renewFriendCode } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { go } from "../../session/navigation";
import { CallButton } from "../../ui/CallButton";
import { ConfirmButton } from "../../ui/ConfirmButton";
import { Loaded, useLoad } from "../../ui/Loaded";
import { tell } from "../../ui/Toasts";
import { common } from "../../words/common";
import { social } from "../../words/social";
import { FieldForm, Section } from "../account/parts";
import { askToBeFriends } from "./friendship";

export function FriendCodes() {
  const own = useLoad(() => friendCode(client), []);
  // A whole link may be pasted.
  const ask = (text: string, form: HTMLFormElement) =>
    askToBeFriends({ code: text.replace(/^.*code=/, "") }).then(() => form.reset());
  return (
    <Section title={social.addAFriend()}>
      <FieldForm
        label={social.theirCode()}
        action={social.ask()}
        input={{ required: true, autocapitalize: "characters", spellcheck: false }}
        submit={ask}
      />
      <Loaded from={own}>{(code) => <OwnCode code={code} onRenewed={own.reload} />}</Loaded>
    </Section>
  );
}

/** A link only offers to ask, since anyone can send one. */
export function LinkedCode({ code }: { code: string }) {
  const close = () => go("/friends", { replace: true });
  return (
    <div class="panel row spread">
      <p>{social.linkedCode({ code: code.replace(/\W/g, "").slice(0, 12) })}</p>
      <div class="row">
        <CallButton call={() => askToBeFriends({ code }).then(close)} isMain>
          {social.addFriend()}
        </CallButton>
        <button type="button" class="button" onClick={close}>
          {common.cancel()}
        </button>
      </div>
    </div>
  );
}

function OwnCode({ code, onRenewed }: { code: string; onRenewed(): void }) {
  const [cannotCopy, setCannotCopy] = useState(false);
  const link = `${location.origin}/friends?code=${code}`;
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(link);
      tell(social.copied());
    } catch {
      setCannotCopy(true); // a page on plain HTTP has no clipboard
    }
  };
  return (
    <div class="stack divided">
      <dl>
        <dt>
          <b>{social.yourCode()}</b>
        </dt>
        <dd class="friend-code">{code}</dd>
      </dl>
      {cannotCopy && (
        <input
          readOnly
          value={link}
          aria-label={social.yourLink()}
          onFocus={(event) => event.currentTarget.select()}
        />
      )}
      <div class="row">
        <CallButton call={copy} isMain>
          {social.copyLink()}
        </CallButton>
        <ConfirmButton label={social.renew()} call={() => renewFriendCode(client).then(onRenewed)}>
          <p>{social.renewMeans()}</p>
        </ConfirmButton>
      </div>
    </div>
  );
}
