/** What is counted, and how a range of days is summed up. */

import type { DayFigures, GameFigures } from "@tapete/sdk/protos/v1/figures";

export const DAY_MEASURES = [
  "players",
  "matches",
  "stakes",
  "rake",
  "houseResult",
  "issued",
  "owedToPools",
] as const;
export const GAME_MEASURES = [
  "players",
  "matches",
  "stakes",
  "prizes",
  "forfeits",
  "toPools",
  "rake",
  "houseResult",
  "owedToPools",
] as const;

export type Measure = (typeof DAY_MEASURES | typeof GAME_MEASURES)[number];
export type Day = { day: string } & Partial<Record<Measure, bigint>>;

/** One for each of the days, though the game has figures only for some. */
export function daysOfGame(game: string, days: DayFigures[], games: GameFigures[]): Day[] {
  const own = new Map(games.filter((each) => each.game === game).map((each) => [each.day, each]));
  return days.map(({ day }) => own.get(day) ?? { day });
}

export const highest = (values: bigint[]) => values.toSorted((one, other) => Number(other - one))[0] ?? 0n;

/** The same people play on many days, and pools hold the same coins, so neither can be added up. */
export function summary(days: Day[], measure: Measure): { kind: "total" | "peak" | "last"; value: bigint } {
  const values = days.map((day) => day[measure] ?? 0n);
  if (measure === "players") return { kind: "peak", value: highest(values) };
  if (measure === "owedToPools") return { kind: "last", value: values.at(-1) ?? 0n };
  return { kind: "total", value: values.reduce((sum, each) => sum + each, 0n) };
}
