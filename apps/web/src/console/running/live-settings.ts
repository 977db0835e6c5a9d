/** The settings that change without a restart: reading them, and how each kind is shown and typed. */

import { type LiveSetting, OperationsService } from "@tapete/sdk/protos/v1/operations";
import { number } from "../../words";
import { shared } from "../../words/console/parts";
import { settingMeanings, settingNames, settings } from "../../words/console/settings";
import { choice, coins, count, decimal, type Field, share, stakes, text } from "../parts/fields";
import { percent } from "../parts/formats";
import { client } from "../session";

const SERVICES = ["lobby", "wallet"] as const;
/** The setting for all games that each of a game's own stands in for. */
const GENERAL: Record<string, string> = {
  stakes: "money.stakes",
  rake: "money.rake",
  jackpot_share: "jackpots.share",
};

export interface Setting extends LiveSetting {
  service: (typeof SERVICES)[number];
  /** Empty unless it is one game's own. */
  game: string;
  /** The last part of its name. */
  key: string;
  label: string;
  meaning: string;
  /** What holds while a game's own is `null`. */
  general?: string;
}

export async function readSettings(): Promise<Setting[]> {
  const lists = SERVICES.map(async (service) => {
    const listed = await client.call(OperationsService.method.listSettings, { service }, { service });
    return listed.settings.map((each) => ({ ...each, service }));
  });
  const all = (await Promise.all(lists)).flat();
  return all.map((each) => {
    const game = /^games\.(.+)\.\w+$/.exec(each.name)?.[1] ?? "";
    const key = each.name.replace(/.*\./, "");
    const known = (key === "jackpot_share" ? "share" : key) as keyof typeof settingNames;
    const general = game ? all.find(({ name }) => name === GENERAL[key])?.value : undefined;
    const [label, meaning] = [
      settingNames[known]?.() ?? each.name,
      settingMeanings[known]?.() ?? each.description,
    ];
    return { ...each, game, key, label, meaning, general };
  });
}

export const isShare = (name: string) => /(rake|share)$/.test(name);

/** `json` is one of the setting's values. */
export function shown(setting: Setting, json: string): string {
  const value: unknown = JSON.parse(json);
  if (value === null)
    return setting.general ? settings.asForAll({ value: shown(setting, setting.general) }) : "–";
  if (Array.isArray(value)) return value.map(number).join(" · ") || "–";
  if (typeof value === "boolean") return value ? shared.yes() : shared.no();
  if (typeof value !== "number") return json;
  return isShare(setting.name) ? percent(value) : number(value);
}

/** `String` of what it reads is the value as `ChangeSetting` takes it. */
export function fieldFor(setting: Setting): Field<unknown> {
  const { key, label, general = "null" } = setting;
  const value: unknown = JSON.parse(setting.value) ?? JSON.parse(general);
  if (Array.isArray(value)) return stakes(label, { initial: value.join(", ") });
  if (typeof value === "boolean")
    return choice(label, { true: shared.yes(), false: shared.no() }, String(value));
  if (typeof value !== "number") return text(label, { initial: setting.value });
  if (isShare(setting.name)) return share(shared.inPercent({ label }), { initial: String(value / 100) });
  const kind = /hours|days/.test(key)
    ? decimal
    : /matches|percent/.test(key) || !(key in settingNames)
      ? count
      : coins;
  return kind(label, { initial: String(value) });
}
