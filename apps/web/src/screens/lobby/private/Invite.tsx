/** Bringing others to a private table: by its link, by its code, or by a notification to a friend. */

import { inviteFriend, PresenceState, type WaitingTable } from "@tapete/sdk";
import { useRef, useState } from "preact/hooks";
import { client } from "../../../session/client";
import { gameName } from "../../../session/offers";
import { CallButton } from "../../../ui/CallButton";
import { nameOf } from "../../../ui/PlayerName";
import { tell } from "../../../ui/Toasts";
import { hosting } from "../../../words/screens/private-tables";
import { useFriends } from "../fields";

export function Invite({ table }: { table: WaitingTable }) {
  const url = `${location.origin}/join/${table.code}`;
  const field = useRef<HTMLInputElement>(null);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(url);
      tell(hosting.copied());
    } catch {
      field.current?.select(); // a page served over plain HTTP has no clipboard
      tell(hosting.copyByHand());
    }
  };
  // It also rejects when the player thinks better of it.
  const share = () => navigator.share({ title: gameName(table.game), url }).catch(() => {});
  return (
    <section class="panel stack">
      <h2>{hosting.invite()}</h2>
      <div class="table-link">
        <input
          ref={field}
          readOnly
          aria-label={hosting.link()}
          value={url}
          onFocus={() => field.current?.select()}
        />
        <button type="button" class="button primary" onClick={copy}>
          {hosting.copy()}
        </button>
      </div>
      {"share" in navigator && (
        <button type="button" class="button" onClick={share}>
          {hosting.share()}
        </button>
      )}
      <p class="lobby-spread">
        <span class="muted">{hosting.orCode()}</span> <b class="table-code">{table.code}</b>
      </p>
      <Friends table={table} />
    </section>
  );
}

/** Those who are not at the table, with the ones who are online first. */
function Friends({ table: { code, players } }: { table: WaitingTable }) {
  const [invited, setInvited] = useState<string[]>([]);
  const absent = useFriends()
    .filter((friend) => !players.some(({ playerId }) => playerId === friend.playerId))
    .map(({ playerId, presence }) => ({ playerId, isOnline: presence?.state === PresenceState.ONLINE }))
    .sort((one, other) => +other.isOnline - +one.isOnline);
  const invite = async (friend: string) => {
    await inviteFriend(client, code, friend);
    setInvited((before) => [...before, friend]);
  };
  if (!absent.length) return null;
  return (
    <ul class="lobby-list table-friends">
      {absent.map(({ playerId, isOnline }) => (
        <li key={playerId} class="lobby-spread">
          <span>
            <bdi>{nameOf(playerId)}</bdi>{" "}
            {isOnline && <span class="lobby-tag is-quiet">{hosting.online()}</span>}
          </span>
          {invited.includes(playerId) ? (
            <span class="gain" role="status">
              {hosting.invited()}
            </span>
          ) : (
            <CallButton call={() => invite(playerId)}>
              {hosting.inviteFriend()} <span class="unseen">{nameOf(playerId)}</span>
            </CallButton>
          )}
        </li>
      ))}
    </ul>
  );
}
