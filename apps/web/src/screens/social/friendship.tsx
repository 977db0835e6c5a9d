/** The live list of friends, what each is doing, and the next step in a friendship. */

import {
  acceptFriendRequest,
  declineFriendRequest,
  type Friend,
  FriendState,
  PresenceState,
  requestFriend,
  watchFriends,
  withdrawFriendRequest,
} from "@tapete/sdk";
import { client, keepFollowing } from "../../session/client";
import { gameName } from "../../session/offers";
import { CallButton } from "../../ui/CallButton";
import { type Load, useLoad } from "../../ui/Loaded";
import { tell } from "../../ui/Toasts";
import { social } from "../../words/social";

/** Friends and open requests, by player. */
export function useFriends(): Load<Map<string, Friend>> {
  return useLoad<Map<string, Friend>>(async (stop, show) => {
    await keepFollowing(() => watchFriends(client, stop), show, stop);
    return undefined;
  }, []);
}

export async function askToBeFriends(whom: Parameters<typeof requestFriend>[1]): Promise<void> {
  const { state } = await requestFriend(client, whom);
  tell(state === FriendState.FRIEND ? social.nowFriends() : social.asked());
}

export function Presence({ friend: { presence } }: { friend: Friend }) {
  if (presence?.state === PresenceState.PLAYING) {
    return <span class="presence on">{social.playing({ game: gameName(presence.game) })}</span>;
  }
  const isOnline = presence?.state === PresenceState.ONLINE;
  return (
    <span class={`presence ${isOnline ? "on" : ""}`}>{isOnline ? social.online() : social.offline()}</span>
  );
}

export function FriendActions({ id, friend }: { id: string; friend: Friend | undefined }) {
  switch (friend?.state) {
    case FriendState.FRIEND:
      return friend.presence?.tableId ? (
        <a class="button" href={`/table/${friend.presence.tableId}`}>
          {social.watch()}
        </a>
      ) : null;
    case FriendState.REQUEST_SENT:
      return <CallButton call={() => withdrawFriendRequest(client, id)}>{social.withdraw()}</CallButton>;
    case FriendState.REQUEST_RECEIVED:
      return (
        <>
          <CallButton call={() => acceptFriendRequest(client, id)} isMain>
            {social.accept()}
          </CallButton>
          <CallButton call={() => declineFriendRequest(client, id)}>{social.decline()}</CallButton>
        </>
      );
    default:
      return <CallButton call={() => askToBeFriends({ playerId: id })}>{social.addFriend()}</CallButton>;
  }
}
