/** A seat's plate: who sits there, their score, their clock, and what they hold. */

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { number } from "../words";
import { common } from "../words/common";
import { table } from "../words/table";
import { useTable } from "./table-context";

const HURRY_SECONDS = 5;
const MOST_SECONDS_SHOWN = 99;

export interface SeatDetails {
  score?: number | bigint;
  isDealer?: boolean;
  /** It takes no more part in the match. */
  isOut?: boolean;
  /** A few words under the name, such as a bid or the tricks won. */
  note?: ComponentChildren;
  /** Its cards or tiles, such as `HeldCards`. They are not drawn for the player's own seat. */
  holds?: ComponentChildren;
}

/** Pieces can come from, and go to, the place `seat-N`. */
export function Seat({ seat, score, isDealer, isOut, note, holds }: SeatDetails & { seat: number }) {
  const { info, update, names, absences, bubbles, seat: own } = useTable();
  const isWaitedFor = update.waitingFor.includes(seat);
  const isPartner = info.inPairs && own !== undefined && seat === (own + 2) % 4;
  const absence = update.ending && absences[seat] === "offline" ? undefined : absences[seat];
  const name = seat === own ? common.you() : names[seat];
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms
    <div
      class={`seat ${isWaitedFor ? "waited-for" : ""} ${isOut ? "out" : ""}`}
      role="group"
      aria-label={name}
    >
      <div class="seat-face" data-place={`seat-${seat}`}>
        {isWaitedFor ? <Clock /> : <Icon name={info.seats[seat]?.bot ? "bot" : "person"} />}
        {isDealer && (
          <span class="dealer-mark" role="img" aria-label={table.dealer()} title={table.dealer()}>
            {table.dealer()[0]}
          </span>
        )}
      </div>
      <div class="seat-text">
        <p class="seat-name">
          <bdi>{name}</bdi>
          {score !== undefined && (
            <b>
              <span class="unseen">{table.score()} </span>
              {number(score)}
            </b>
          )}
        </p>
        {(absence || isPartner) && <p class="seat-tag">{absence ? table[absence]() : table.partner()}</p>}
        {note && <p class="seat-note">{note}</p>}
      </div>
      {seat !== own && holds}
      {bubbles?.has(seat) && <p class="bubble">{bubbles.get(seat)}</p>}
    </div>
  );
}

/** What is left of the running turn. */
export function Clock() {
  const { update, now } = useTable();
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 500);
    return () => clearInterval(timer);
  }, []);
  const whole = Number(update.turnMs) || 1;
  const left = now ? Math.min(whole, Math.max(0, Number(update.deadlineMs) - now())) : whole;
  const seconds = Math.ceil(left / 1000);
  return (
    <svg
      class={`clock ${now && seconds <= HURRY_SECONDS ? "hurry" : ""}`}
      viewBox="0 0 36 36"
      role="timer"
      aria-label={table.secondsLeft({ seconds })}
    >
      <circle cx="18" cy="18" r="16" pathLength="1" stroke-dasharray={`${left / whole} 1`} />
      <text x="18" y="23.5">
        {now && seconds <= MOST_SECONDS_SHOWN ? seconds : "…"}
      </text>
    </svg>
  );
}
