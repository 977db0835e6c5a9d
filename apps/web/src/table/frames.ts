/** A frame is one update as it is drawn. Live play, spectating and replays all make theirs here. */

import {
  eventsOf,
  type GameEvent,
  type Person,
  plugInEventsOf,
  type TableInfo,
  type Update,
} from "@tapete/sdk";
import { SeatNotice_Kind } from "@tapete/sdk/protos/v1/table";
import type { Words } from "@tapete/sdk/words";
import type { Absence } from "../board/table-context";
import { table } from "../words/table";

export interface Frame {
  update: Update;
  events: GameEvent[];
  /** What its events ended, such as a trick, is still being shown. */
  isLooking: boolean;
  /** By seat. */
  absences: (Absence | undefined)[];
}

/** By seat. */
export type People = ReadonlyMap<number, Pick<Person, "displayName" | "connected">>;

const ABSENCES: Partial<Record<SeatNotice_Kind, Absence | undefined>> = {
  [SeatNotice_Kind.AWAY]: "away",
  [SeatNotice_Kind.LEFT]: "left",
  [SeatNotice_Kind.BACK]: undefined,
};

export function frameOf(update: Update, before?: Frame): Frame {
  const { notice, table } = update;
  const described = table?.seats.map(({ left, away }) => (left ? "left" : away ? "away" : undefined));
  const absences: Frame["absences"] = described ?? [...(before?.absences ?? [])];
  if (notice && notice.kind in ABSENCES) absences[notice.seat] = ABSENCES[notice.kind];
  return { update, events: eventsOf(update), isLooking: update.lookMs > 0, absences };
}

/** By seat. One who has no name goes by their seat's number. */
export function namesAt(info: TableInfo, people: People): string[] {
  return info.seats.map(
    ({ bot }, seat) =>
      people.get(seat)?.displayName || (bot ? table.bot : table.player)({ number: seat + 1 }),
  );
}

/** What happened, as sentences. `words` are those of the table. What others drew after a move goes without saying. */
export function newsOf(update: Update, info: TableInfo, words: Words): string[] {
  const isNews = (event: GameEvent, index: number) =>
    !index || event.$typeName !== "tapete.games.v1.Drew" || event.seat === info.yourSeat;
  const events = [...eventsOf(update).filter(isNews), ...plugInEventsOf(update, info)];
  return events.map((each) => words.event(each)).filter(Boolean);
}
