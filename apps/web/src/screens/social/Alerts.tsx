/** A notification that matters now, over whatever screen the player is on. */

import "./Alerts.css";
import { signal } from "@preact/signals";
import type { Notification } from "@tapete/sdk";
import { useEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { inbox, pathOf, unread } from "../../session/inbox";
import { deviceStore } from "../../session/storage";
import { Icon } from "../../ui/Icon";
import { nameOf } from "../../ui/PlayerName";
import { words } from "../../words";
import { common } from "../../words/common";
import { frame } from "../../words/frame";

/** As long as a private table lasts with nobody there. */
const INVITATION_MS = 15 * 60_000;
const CHECK_MS = 5000;
const DISMISSED = "tapete-web:1:dismissed";
const MOST_DISMISSED = 30;

/** Positions. They are kept here because the server could only mark all that came before as read too. */
const dismissed = signal(deviceStore.getItem(DISMISSED)?.split(" ") ?? []);

export const sentenceOf = (told: Notification) =>
  words.notification(told, told.fromPlayerId && nameOf(told.fromPlayerId));

export function Alerts() {
  const { path } = useLocation();
  const [, tick] = useState(0);
  const urgent = unread.value.filter(
    (each) => mattersUntil(each) > Date.now() && !dismissed.value.includes(String(each.position)),
  );
  const reached = urgent.find((each) => pathOf(each) === path);
  const shown = path === "/notifications" ? undefined : urgent.findLast((each) => each !== reached);
  const link = shown && pathOf(shown);
  useEffect(() => reached && dismiss(reached), [reached]);
  useEffect(() => {
    const timer = shown && setInterval(() => tick(Date.now()), CHECK_MS);
    return () => clearInterval(timer);
  }, [shown]);
  return (
    <div class="alerts" aria-live="polite">
      {shown && (
        <section key={String(shown.position)} aria-label={frame.notification()}>
          <p>{sentenceOf(shown)}</p>
          {link && (
            <a class="button primary" href={link}>
              {frame.open()}
            </a>
          )}
          <button
            type="button"
            class="button plain"
            aria-label={common.close()}
            onClick={() => dismiss(shown)}
          >
            <Icon name="close" />
          </button>
        </section>
      )}
    </div>
  );
}

/** A call to play is over once the player has sat down since. */
function mattersUntil({ kind, createdMs, position }: Notification): number {
  if (kind.case === "announcement") return Number(kind.value.expiresMs);
  if (inbox.value.some((each) => each.position > position && each.kind.case === "seatReady")) return 0;
  if (kind.case === "tournamentCalled") return Number(kind.value.untilMs);
  return kind.case === "invitedToTable" || kind.case === "rematchOffered"
    ? Number(createdMs) + INVITATION_MS
    : 0;
}

function dismiss({ position }: Notification): void {
  dismissed.value = [...dismissed.value, String(position)].slice(-MOST_DISMISSED);
  deviceStore.setItem(DISMISSED, dismissed.value.join(" "));
}
