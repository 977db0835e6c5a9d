/** The player's own page: how others see them, their results, and all that they can set. */

import {
  account as accountOf,
  blocked,
  muted,
  setAvatar,
  setDisplayName,
  statistics,
  unblock,
  unmute,
} from "@tapete/sdk";
import { useState } from "preact/hooks";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { AVATARS, Avatar } from "../../ui/Avatar";
import { CallButton, useCall } from "../../ui/CallButton";
import { Loaded, useLoad } from "../../ui/Loaded";
import { forgetProfile, nameOf, profileOf } from "../../ui/PlayerName";
import { tell } from "../../ui/Toasts";
import { frame } from "../../words/frame";
import { account } from "../../words/screens/account";
import { social } from "../../words/social";
import { PlayerRow } from "../social/PlayerRow";
import { Results } from "../social/Results";
import { Limits } from "./Limits";
import { OwnData, SignInState } from "./OwnAccount";
import { FieldForm, Section } from "./parts";
import { Settings } from "./Settings";

const LONGEST_NAME = 32;

export default function Profile() {
  const results = useLoad(() => statistics(client), []);
  return (
    <Page title={frame.profile()}>
      <div class="two-columns">
        <div class="stack">
          <Identity />
          <Section title={social.results()}>
            <Loaded from={results} empty={social.noResults()}>
              {(games) => <Results games={games} />}
            </Loaded>
          </Section>
          <Settings />
        </div>
        <div class="stack">
          <Limits />
          <KeptAway />
          <OwnData />
        </div>
      </div>
    </Page>
  );
}

function Identity() {
  const own = useLoad(() => accountOf(client), []);
  const rename = async (name: string) => {
    await setDisplayName(client, name);
    forgetProfile(client.playerId);
    tell(account.nameSaved());
  };
  return (
    <Section title={account.identity()}>
      <Loaded from={own}>
        {({ playerId, displayName, linked }) => (
          <>
            <FieldForm
              label={account.name()}
              action={account.save()}
              input={{ defaultValue: displayName, placeholder: nameOf(playerId), maxLength: LONGEST_NAME }}
              submit={rename}
            />
            <Pictures player={playerId} />
            <SignInState isLinked={linked} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Pictures({ player }: { player: string }) {
  const [saved, setSaved] = useState<number>();
  const [run] = useCall();
  const choose = async (picture: number) => {
    await setAvatar(client, picture);
    setSaved(picture);
    forgetProfile(player);
  };
  return (
    <fieldset class="pictures" aria-label={account.picture()}>
      {AVATARS.map((name, picture) => (
        <button
          key={name}
          type="button"
          aria-label={account[name]()}
          aria-pressed={picture === (saved ?? profileOf(player)?.avatarId)}
          onClick={() => run(() => choose(picture))}
        >
          <Avatar player={player} picture={picture} />
        </button>
      ))}
    </fieldset>
  );
}

function KeptAway() {
  const listed = useLoad(async () => {
    const [blocks, mutes] = await Promise.all([blocked(client), muted(client)]);
    return [
      ...blocks.map((id) => ({ id, note: social.blocked(), action: social.unblock(), undo: unblock })),
      ...mutes.map((id) => ({ id, note: social.muted(), action: social.unmute(), undo: unmute })),
    ];
  }, []);
  return (
    <Section title={account.keptAway()}>
      <Loaded from={listed} empty={account.nobodyKeptAway()}>
        {(players) => (
          <ul class="rows">
            {players.map(({ id, note, action, undo }) => (
              <PlayerRow key={note + id} id={id} note={note}>
                <CallButton call={() => undo(client, id).then(listed.reload)}>{action}</CallButton>
              </PlayerRow>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
