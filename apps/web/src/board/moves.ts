/** The legal moves, as a board asks about them. */

import { type StructuredMove, spell } from "@tapete/sdk";
import type { NumberRange, WordChoice } from "@tapete/sdk/protos/games/v1/moves";

type Value = string | number | bigint;

export class Moves {
  constructor(readonly all: readonly StructuredMove[]) {}

  /** Those with this verb, whose arguments begin with these. */
  of(verb: string, ...first: Value[]): StructuredMove[] {
    const fits = (move: StructuredMove) => first.every((value, index) => allows(move, index, value));
    return this.all.filter((move) => move.verb === verb && fits(move));
  }

  has(verb: string, ...first: Value[]): boolean {
    return this.of(verb, ...first).length > 0;
  }

  /** What the argument after `first` can be, where that is a single word or number. */
  values(verb: string, ...first: Value[]): string[] {
    const next = this.of(verb, ...first).map((move) => move.arguments[first.length]?.value);
    return [
      ...new Set(
        next.flatMap((each) => (each?.case === "word" || each?.case === "number" ? `${each.value}` : [])),
      ),
    ];
  }

  /** Every number that the verb's one argument can be, lowest first. */
  numbers(verb: string): number[] {
    const each = this.of(verb).flatMap(({ arguments: [argument] }) => {
      if (argument?.value.case === "range") return numbersIn(argument.value.value);
      return argument?.value.case === "number" ? Number(argument.value.value) : [];
    });
    return each.sort((a, b) => a - b);
  }

  /** The words that the verb's last argument is chosen from. */
  choice(verb: string, ...first: Value[]): WordChoice | undefined {
    const last = this.of(verb, ...first).map((move) => move.arguments.at(-1)?.value);
    return last.find((each) => each?.case === "choose")?.value;
  }

  /** The move that takes exactly these words as its last argument, if there is one. */
  withChoice(chosen: readonly string[], verb: string, ...first: Value[]): string | undefined {
    for (const move of this.of(verb, ...first)) {
      const last = move.arguments.at(-1)?.value;
      if (last?.case !== "choose" || chosen.length < last.value.least || chosen.length > last.value.most)
        continue;
      if (chosen.every((word) => last.value.words.includes(word))) return spell(move, chosen);
    }
    return undefined;
  }
}

function allows(move: StructuredMove, index: number, value: Value): boolean {
  const argument = move.arguments[index]?.value;
  if (argument?.case === "range") return numbersIn(argument.value).includes(Number(value));
  if (argument?.case === "choose") return argument.value.words.includes(`${value}`);
  return argument !== undefined && `${argument.value}` === `${value}`;
}

function numbersIn({ low, high, step }: NumberRange): number[] {
  return Array.from({ length: Number((high - low) / step) + 1 }, (_, index) =>
    Number(low + BigInt(index) * step),
  );
}
