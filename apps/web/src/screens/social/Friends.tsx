/** The player's friends and requests, and the ways to find more. */

import {
  type Friend,
  FriendState,
  isPresenceHidden,
  recentOpponents,
  removeFriend,
  setPresenceHidden,
} from "@tapete/sdk";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { gameName } from "../../session/offers";
import { ConfirmButton } from "../../ui/ConfirmButton";
import { Loaded, useLoad } from "../../ui/Loaded";
import { LongList } from "../../ui/LongList";
import { nameOf } from "../../ui/PlayerName";
import { tellError } from "../../ui/Toasts";
import { language } from "../../words";
import { frame } from "../../words/frame";
import { social } from "../../words/social";
import { Section } from "../account/parts";
import { FriendCodes, LinkedCode } from "./FriendCodes";
import { FriendActions, Presence, useFriends } from "./friendship";
import { PlayerRow } from "./PlayerRow";

export default function Friends({ query }: { query: { code?: string } }) {
  const friends = useFriends();
  return (
    <Page title={frame.friends()}>
      {query.code && <LinkedCode code={query.code} />}
      <Loaded from={friends}>
        {(known) => (
          <div class="two-columns">
            <div class="stack">
              <Requests requests={[...known.values()].filter(({ state }) => state !== FriendState.FRIEND)} />
              <FriendList friends={[...known.values()].filter(({ state }) => state === FriendState.FRIEND)} />
            </div>
            <div class="stack">
              <FriendCodes />
              <RecentOpponents known={known} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

export function RemoveFriend({ id }: { id: string }) {
  return (
    <ConfirmButton label={social.remove()} call={() => removeFriend(client, id)}>
      <p>{social.removeMeans({ name: nameOf(id) })}</p>
    </ConfirmButton>
  );
}

function Requests({ requests }: { requests: Friend[] }) {
  if (!requests.length) return null;
  return (
    <Section title={social.requests()}>
      <ul class="rows">
        {requests
          .toSorted((a, b) => b.state - a.state)
          .map((friend) => (
            <PlayerRow
              key={friend.playerId}
              id={friend.playerId}
              note={friend.state === FriendState.REQUEST_SENT ? social.youAsked() : social.asksYou()}
            >
              <FriendActions id={friend.playerId} friend={friend} />
            </PlayerRow>
          ))}
      </ul>
    </Section>
  );
}

/** Those who are playing come first, and then those who are online. */
function FriendList({ friends }: { friends: Friend[] }) {
  const inOrder = friends.toSorted(
    (a, b) =>
      (b.presence?.state ?? 0) - (a.presence?.state ?? 0) ||
      nameOf(a.playerId).localeCompare(nameOf(b.playerId), language),
  );
  return (
    <Section title={social.yourFriends()}>
      {friends.length ? (
        <ul class="rows">
          {inOrder.map((friend) => (
            <PlayerRow key={friend.playerId} id={friend.playerId} note={<Presence friend={friend} />}>
              {friend.presence?.tableId ? (
                <FriendActions id={friend.playerId} friend={friend} />
              ) : (
                <RemoveFriend id={friend.playerId} />
              )}
            </PlayerRow>
          ))}
        </ul>
      ) : (
        <p class="notice">{social.noFriends()}</p>
      )}
      <HidePresence />
    </Section>
  );
}

function HidePresence() {
  const hidden = useLoad(() => isPresenceHidden(client), []);
  const change = (box: HTMLInputElement) => {
    const isHidden = box.checked;
    setPresenceHidden(client, isHidden).catch((error) => {
      box.checked = !isHidden;
      tellError(error);
    });
  };
  return (
    <Loaded from={hidden}>
      {(isHidden) => (
        <label class="tick">
          <input
            type="checkbox"
            defaultChecked={isHidden}
            onChange={(event) => change(event.currentTarget)}
          />
          {social.hidePresence()}
        </label>
      )}
    </Loaded>
  );
}

function RecentOpponents({ known }: { known: Map<string, Friend> }) {
  return (
    <Section title={social.recent()}>
      <LongList open={() => recentOpponents(client)} empty={social.noRecent()}>
        {(opponents) => (
          <ul class="rows">
            {opponents.map(({ playerId, game }) => {
              const state = known.get(playerId)?.state;
              const standing = state === FriendState.FRIEND ? social.friend() : social.pending();
              return (
                <PlayerRow
                  key={playerId}
                  id={playerId}
                  note={gameName(game) + (state ? ` · ${standing}` : "")}
                >
                  {!state && <FriendActions id={playerId} friend={undefined} />}
                </PlayerRow>
              );
            })}
          </ul>
        )}
      </LongList>
    </Section>
  );
}
