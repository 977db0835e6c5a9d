/** Times, days and shares as the console writes them. A time says its zone, and a day runs by UTC. */

import { language, region } from "../../words";

export const DAY_MS = 86_400_000;

const DATE = { day: "numeric", month: "short", year: "numeric" } as const;
const TIMES = new Intl.DateTimeFormat(region, {
  ...DATE,
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});
const DAYS = new Intl.DateTimeFormat(region, { ...DATE, timeZone: "UTC" });
const MONTHS = new Intl.DateTimeFormat(region, { month: "long", year: "numeric", timeZone: "UTC" });
const PERCENTS = new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 2 });

export const ZONE = TIMES.resolvedOptions().timeZone;

/** Empty for 0, which the API gives for never. */
export const when = (ms: number | bigint) => (ms ? TIMES.format(Number(ms)) : "");
export const percent = (basisPoints: number) => PERCENTS.format(basisPoints / 10_000);
/** As the API writes a day: `2026-12-29`. */
export const daysAgo = (days: number) => new Date(Date.now() - days * DAY_MS).toISOString().slice(0, 10);
export const dayName = (day: string) => DAYS.format(new Date(day));
export const monthName = (day: string) => MONTHS.format(new Date(day));
