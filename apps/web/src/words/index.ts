/** The player's language, and what is said in it. The SDK has the words for games, events and errors. */

import { loadWords } from "@tapete/sdk/words";
import { IntlMessageFormat } from "intl-messageformat";
import { preferences } from "../session/preferences";

export const LANGUAGES = ["en", "es"] as const;
type Language = (typeof LANGUAGES)[number];
type Values = Record<string, string | number | bigint | boolean>;

export const language: Language =
  [preferences.language.value, ...navigator.languages]
    .map((tag) => LANGUAGES.find((each) => each === tag.split("-")[0]))
    .find(Boolean) ?? "en";

export const words = await loadWords(language);

const NUMBERS = new Intl.NumberFormat(language, { useGrouping: true });
const SIGNED = new Intl.NumberFormat(language, { useGrouping: true, signDisplay: "exceptZero" });
/** The browser's own way with dates, if that is of this language. */
export const region = navigator.languages.find((tag) => tag.startsWith(`${language}-`)) ?? language;
const TIMES = new Intl.DateTimeFormat(region, { dateStyle: "medium", timeStyle: "short" });

export const number = (value: number | bigint) => NUMBERS.format(value);
export const signed = (value: number | bigint) => SIGNED.format(value);
export const time = (ms: number | bigint) => TIMES.format(Number(ms));
export const list = (items: string[]) => new Intl.ListFormat(language).format(items);
export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** Makes a function of each ICU message, which is given in the order of `LANGUAGES`. */
export function phrases<Key extends string>(
  messages: Record<Key, readonly [english: string, spanish: string]>,
): Record<Key, (values?: Values) => string> {
  const formatters = {
    getNumberFormat: () => NUMBERS,
    getPluralRules: () => new Intl.PluralRules(language),
    getDateTimeFormat: () => TIMES,
  };
  const entries = Object.entries<readonly string[]>(messages).map(([key, texts]) => {
    let message: IntlMessageFormat | undefined;
    const say = (values: Values = {}) => {
      const text = texts[LANGUAGES.indexOf(language)] ?? key;
      message ??= new IntlMessageFormat(text, language, undefined, { ignoreTag: true, formatters });
      const plain = Object.entries(values).map(([name, value]) => [
        name,
        typeof value === "bigint" ? Number(value) : typeof value === "boolean" ? String(value) : value,
      ]);
      return String(message.format(Object.fromEntries(plain)));
    };
    return [key, say];
  });
  return Object.fromEntries(entries);
}
