/** A player as others see them, and what can be done about them. */

import { block, blocked, FriendState, mute, muted, profile, unblock, unmute } from "@tapete/sdk";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { dropNotificationsFrom } from "../../session/inbox";
import { Avatar } from "../../ui/Avatar";
import { CallButton } from "../../ui/CallButton";
import { ConfirmButton } from "../../ui/ConfirmButton";
import { Loaded, useLoad } from "../../ui/Loaded";
import { nameOf } from "../../ui/PlayerName";
import { social } from "../../words/social";
import { Section } from "../account/parts";
import { RemoveFriend } from "./Friends";
import { FriendActions, Presence, useFriends } from "./friendship";
import { ReportButton } from "./ReportButton";
import { Results } from "./Results";

export default function Player({ id }: { id: string }) {
  const shown = useLoad(async () => {
    const [page, blocks, mutes] = await Promise.all([profile(client, id), blocked(client), muted(client)]);
    return { ...page, isBlocked: blocks.includes(id), isMuted: mutes.includes(id) };
  }, [id]);
  return (
    <Page title={shown.value ? shown.value.profile?.displayName || nameOf(id) : social.player()}>
      <Loaded from={shown}>
        {({ profile, games, isBlocked, isMuted }) => (
          <div class="two-columns narrow-first">
            <div class="panel stack">
              <div class="player-head">
                <Avatar player={id} picture={profile?.avatarId} size={72} />
                {id === client.playerId ? (
                  <a class="button" href="/profile">
                    {social.editProfile()}
                  </a>
                ) : isBlocked ? (
                  <p>{social.youBlocked()}</p>
                ) : (
                  <Friendship id={id} />
                )}
              </div>
              {id !== client.playerId && (
                <Protection {...{ id, isBlocked, isMuted }} onChange={shown.reload} />
              )}
            </div>
            <Section title={social.results()}>
              {games.length ? <Results games={games} /> : <p class="notice">{social.noResults()}</p>}
            </Section>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Friendship({ id }: { id: string }) {
  const known = useFriends().value;
  if (!known) return null;
  const friend = known.get(id);
  const isFriend = friend?.state === FriendState.FRIEND;
  return (
    <div class="stack">
      {friend?.state === FriendState.REQUEST_SENT && <p class="muted">{social.youAsked()}</p>}
      {friend?.state === FriendState.REQUEST_RECEIVED && <p class="muted">{social.asksYou()}</p>}
      {isFriend && (
        <p class="muted">
          {social.friend()} · <Presence friend={friend} />
        </p>
      )}
      <div class="row">
        <FriendActions id={id} friend={friend} />
        {isFriend && <RemoveFriend id={id} />}
      </div>
    </div>
  );
}

interface ProtectionProps {
  id: string;
  isBlocked: boolean;
  isMuted: boolean;
  onChange(): void;
}

function Protection({ id, isBlocked, isMuted, onChange }: ProtectionProps) {
  const keepApart = async () => {
    await block(client, id);
    dropNotificationsFrom(id);
    onChange();
  };
  return (
    <div class="row divided">
      <CallButton call={() => (isMuted ? unmute : mute)(client, id).then(onChange)}>
        {isMuted ? social.unmute() : social.mute()}
      </CallButton>
      {isBlocked ? (
        <CallButton call={() => unblock(client, id).then(onChange)}>{social.unblock()}</CallButton>
      ) : (
        <ConfirmButton label={social.block()} call={keepApart}>
          <p>{social.blockMeans({ name: nameOf(id) })}</p>
          <p class="muted">{social.reportFirst()}</p>
        </ConfirmButton>
      )}
      <ReportButton id={id} />
    </div>
  );
}
