/** Filling in an ICU message, whose arguments are worked out only for the branches that are taken. */

import { type Formatters, IntlMessageFormat } from "intl-messageformat";

type Parts = ReturnType<IntlMessageFormat["getAst"]>;

const FORMATTERS: Formatters = {
  // As in the Python SDK, 1000 is grouped too.
  getNumberFormat: (locale) => new Intl.NumberFormat(locale, { useGrouping: true }),
  getPluralRules: (...given) => new Intl.PluralRules(...given),
  getDateTimeFormat: (...given) => new Intl.DateTimeFormat(...given),
};

export class IcuMessage {
  readonly #format: IntlMessageFormat;
  /** The arguments that must be numbers. An error's metadata has them as text. */
  readonly #numeric: Set<string>;

  /** It throws on bad syntax. */
  constructor(text: string, locale: string) {
    this.#format = new IntlMessageFormat(text, locale, undefined, {
      ignoreTag: true,
      formatters: FORMATTERS,
    });
    this.#numeric = new Set(numericIn(this.#format.getAst()));
  }

  /** It throws what `argument` does, and RangeError for a value that should be a whole number. */
  fill(argument: (name: string) => unknown): string {
    const get = (_: object, name: string) => {
      const text = String(argument(name));
      if (!this.#numeric.has(name)) return text;
      if (!/^-?\d+$/.test(text)) throw new RangeError(`${name} is not a whole number.`);
      return Number(text);
    };
    return String(this.#format.format(new Proxy({}, { has: () => true, get })));
  }
}

function numericIn(parts: Parts): string[] {
  return parts.flatMap((part) => [
    ...("pluralType" in part || "style" in part ? [part.value] : []),
    ...("options" in part ? Object.values(part.options).flatMap((branch) => numericIn(branch.value)) : []),
  ]);
}
