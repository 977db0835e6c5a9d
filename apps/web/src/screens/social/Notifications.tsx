/** All that the player has been told, newest first. Seeing it marks it as read. */

import "./social.css";
import { type Notification, notifications } from "@tapete/sdk";
import { useEffect, useState } from "preact/hooks";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { inbox, markRead, pathOf, unread } from "../../session/inbox";
import { seat } from "../../session/seat";
import { Icon, type IconName } from "../../ui/Icon";
import { Loaded, useLoad } from "../../ui/Loaded";
import { time } from "../../words";
import { frame } from "../../words/frame";
import { social } from "../../words/social";
import { sentenceOf } from "./Alerts";

const ICONS: Record<NonNullable<Notification["kind"]["case"]>, IconName> = {
  friendRequested: "people",
  friendAccepted: "people",
  invitedToTable: "cards",
  rematchOffered: "cards",
  seatReady: "cards",
  coinsArrived: "coin",
  jackpotArrived: "crown",
  announcement: "bell",
  tournamentCalled: "trophy",
  tournamentOver: "trophy",
};

export default function Notifications() {
  // The server's list, unlike its stream, leaves out what has been withdrawn.
  const listed = useLoad(async () => {
    const all: Notification[] = [];
    for await (const each of notifications(client)) if (each.kind.case) all.push(each);
    return all;
  }, []);
  const [wereUnread] = useState(new Set<bigint>());
  for (const { position } of unread.value) wereUnread.add(position);
  const latest = inbox.value.at(-1)?.position;
  useEffect(() => {
    if (!latest) return;
    listed.reload();
    markRead(latest).catch(() => {}); // they stay unread
  }, [latest]);
  return (
    <Page title={frame.notifications()}>
      <Loaded from={listed} empty={social.noNotifications()}>
        {(all) => (
          <ul class="panel rows notifications">
            {all.map((each) => (
              <Row key={String(each.position)} told={each} isNew={wereUnread.has(each.position)} />
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}

function Row({ told, isNew }: { told: Notification; isNew: boolean }) {
  const { kind, createdMs } = told;
  const now = seat.value;
  const isOwnTable = kind.case === "seatReady" && now.kind === "seated" && now.live.id === kind.value.tableId;
  const path = isOwnTable ? `/table/${now.live.id}` : pathOf(told);
  const Holder = path ? "a" : "div";
  return (
    <li>
      <Holder href={path}>
        <Icon name={kind.case ? ICONS[kind.case] : "bell"} />
        <p>
          {sentenceOf(told)}
          <small class="muted">
            {isNew && <b class="new-mark">{social.isNew()}</b>} {time(createdMs)}
          </small>
        </p>
        {path && <Icon name="next" />}
      </Holder>
    </li>
  );
}
