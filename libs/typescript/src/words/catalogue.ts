/** One language's messages: the SDK's own, a plug-in's, or an app's. */

import { LOADERS } from "../gen/words/index.js";
import { IcuMessage } from "./icu.js";

export const LANGUAGES: readonly string[] = Object.keys(LOADERS);

export interface Catalogue {
  /** Always 1. */
  format: number;
  /** Whose plurals, numbers and lists to use. Only a language's main catalogue needs it. */
  locale?: string;
  /** By game, the pack whose names its cards have. */
  packs?: Record<string, string>;
  messages: Record<string, string>;
}

/** The catalogues of one language, of which the earlier come first. */
export class Catalogues {
  readonly locale: string;
  readonly #parsed = new Map<string, IcuMessage>();

  private constructor(
    readonly language: string,
    private readonly all: Catalogue[],
  ) {
    this.locale = all.find(({ locale }) => locale)?.locale ?? "";
  }

  /** Throws RangeError, naming the language or the message that is wrong. */
  static async load(tag: string, extra: readonly Catalogue[]): Promise<Catalogues> {
    const language = tag.toLowerCase().replace(/[-_].*/, "");
    const own = await ownValue(LOADERS, language)?.();
    const loaded = new Catalogues(language, own ? [...extra, own.catalogue] : [...extra]);
    if (!loaded.locale) {
      throw new RangeError(`There are no words in "${tag}". The languages are ${LANGUAGES.join(", ")}.`);
    }
    for (const catalogue of extra) loaded.#check(catalogue);
    return loaded;
  }

  /** A game's own message comes before the general one. */
  message(game: string, key: string): IcuMessage | undefined {
    for (const { messages } of this.all) {
      const text = ownValue(messages, `${game}/${key}`) ?? ownValue(messages, key);
      if (text !== undefined) return this.#parse(text);
    }
    return undefined;
  }

  pack(game: string): string {
    return this.all.map(({ packs = {} }) => ownValue(packs, game)).find((pack) => pack) ?? "";
  }

  #check({ format, messages }: Catalogue): void {
    if (format !== 1) throw new RangeError(`A catalogue's format must be 1, not ${format}.`);
    for (const [key, text] of Object.entries(messages)) {
      try {
        this.#parse(text);
      } catch (error) {
        throw new RangeError(`The message ${key} is wrong. ${(error as Error).message}`);
      }
    }
  }

  #parse(text: string): IcuMessage {
    const message = this.#parsed.get(text) ?? new IcuMessage(text, this.locale);
    this.#parsed.set(text, message);
    return message;
  }
}

/** A key can come from a server, so one such as `constructor` must find nothing. */
export function ownValue<T>(record: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
