/** The player's notifications, followed for as long as the page is open. That also shows them as online. */

import { batch, computed, signal } from "@preact/signals";
import { markNotificationsRead, type Notification } from "@tapete/sdk";
import { NotificationService } from "@tapete/sdk/protos/v1/notifications";
import { client, keepFollowing } from "./client";

/** For a stream whose heartbeat comes only every 20 seconds. */
export const QUIET_STREAM = { silenceMs: 45_000 };

/** Oldest first. */
export const inbox = signal<Notification[]>([]);
const readUpTo = signal(0n);

/** A player who sat at a table knows that they had a seat, and what they won there. */
const isNews = ({ kind }: Notification) =>
  kind.case && kind.case !== "seatReady" && !(kind.case === "coinsArrived" && kind.value.tableId);

export const unread = computed(() =>
  inbox.value.filter((each) => each.position > readUpTo.value && isNews(each)),
);

/** Unlike the SDK's `watchNotifications`, it hears of what is read elsewhere, and that an outage is over. */
export function followInbox(): Promise<void> {
  const request = () => ({ after: inbox.value.at(-1)?.position });
  return keepFollowing(
    () => client.follow(NotificationService.method.watchNotifications, request, QUIET_STREAM),
    (news) =>
      batch(() => {
        if (news.notifications.length) inbox.value = [...inbox.value, ...news.notifications];
        noteRead(news.readUpTo);
      }),
  );
}

export async function markRead(upTo: bigint): Promise<void> {
  if (upTo <= readUpTo.value) return;
  await markNotificationsRead(client, upTo);
  noteRead(upTo);
}

/** A block takes back what a player caused, and the stream does not say so. */
export function dropNotificationsFrom(player: string): void {
  inbox.value = inbox.value.filter(({ fromPlayerId }) => fromPlayerId !== player);
}

/** The screen at which the player can act on it. */
export function pathOf({ kind }: Notification): string | undefined {
  switch (kind.case) {
    case "friendRequested":
    case "friendAccepted":
      return "/friends";
    case "invitedToTable":
      return `/join/${kind.value.invitationCode}`;
    case "rematchOffered":
      return `/rematch/${kind.value.tableId}`;
    case "tournamentCalled":
    case "tournamentOver":
      return `/tournaments/${kind.value.tournamentId}`;
    case "seatReady":
    case "coinsArrived":
    case "jackpotArrived":
      return kind.value.tableId ? `/matches/${kind.value.tableId}` : "/wallet";
    default:
      return undefined;
  }
}

function noteRead(upTo: bigint): void {
  if (upTo > readUpTo.value) readUpTo.value = upTo;
}
