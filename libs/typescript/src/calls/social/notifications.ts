/** What a player is told outside a match. */

import type { Client, Whole } from "../../client.js";
import {
  type Announcement,
  type Notification,
  NotificationService,
} from "../../gen/tapete/v1/notifications_pb.js";
import { randomId } from "../../random.js";
import { LONG_SILENCE_MS } from "../../transport/connection.js";
import { present } from "../fields.js";

/** Those after a position, and then each new one, once and in order, however often the connection drops. */
export async function* watchNotifications(
  client: Client,
  after: Whole = 0,
  signal?: AbortSignal,
): AsyncGenerator<Notification, void> {
  const request = { after: BigInt(after) };
  const options = { signal, silenceMs: LONG_SILENCE_MS };
  for await (const news of client.follow(
    NotificationService.method.watchNotifications,
    () => request,
    options,
  )) {
    for (const notification of news.notifications) {
      request.after = notification.position;
      yield notification;
    }
  }
}

/** Newest first. */
export async function* notifications(client: Client): AsyncGenerator<Notification, void> {
  for await (const page of client.pages(NotificationService.method.listNotifications, { pageSize: 100 })) {
    yield* page.notifications;
  }
}

export async function markNotificationsRead(client: Client, upTo: Whole): Promise<void> {
  await client.call(NotificationService.method.markNotificationsRead, { upTo: BigInt(upTo) });
}

/** For an operator: tells every player, by default for a day. A repeat under the same key tells nobody again. */
export async function announce(
  client: Client,
  text: string,
  why: string,
  { seconds, key = randomId(16) }: { seconds?: number; key?: string } = {},
): Promise<Announcement> {
  return present(
    (await client.call(NotificationService.method.announce, { key, text, seconds, why })).announcement,
  );
}

/** For an operator: those that are being shown. */
export async function announcements(client: Client): Promise<Announcement[]> {
  return (await client.call(NotificationService.method.listAnnouncements, {})).announcements;
}

export async function withdrawAnnouncement(
  client: Client,
  announcementId: string,
  why: string,
): Promise<void> {
  await client.call(NotificationService.method.withdrawAnnouncement, { announcementId, why });
}
