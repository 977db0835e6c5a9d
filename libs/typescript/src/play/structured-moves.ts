/** From a structured move back to the text to play. See docs/drawing.md. */

import type { Whole } from "../client.js";
import type { NumberRange, StructuredMove, WordChoice } from "../gen/tapete/games/v1/moves_pb.js";

type Choice = Whole | readonly string[] | undefined;

/** Every move that a structured one stands for, as `legalMoves` spells it. */
export function* expand(move: StructuredMove): Generator<string, void> {
  const last = move.arguments.at(-1)?.value;
  if (last?.case === "range") {
    const { low, high, step } = last.value;
    for (let number = low; number <= high; number += step) yield spell(move, number);
  } else if (last?.case === "choose") {
    const { words, least, most } = last.value;
    for (let size = least; size <= most; size++) {
      for (const chosen of combinations(words, size)) yield spell(move, chosen);
    }
  } else {
    yield spell(move);
  }
}

/**
 * The text to play. `choice` is the number for a `range`, or the words for a `choose`, in any order.
 *
 * Throws RangeError for a choice that the move does not offer, or if it needs one and has none.
 */
export function spell(move: StructuredMove, choice?: Choice): string {
  const words = move.arguments.flatMap(({ value: argument }) => {
    if (argument.case === "range") return numberFrom(argument.value, choice);
    if (argument.case === "choose") return wordsFrom(argument.value, choice);
    return String(argument.value);
  });
  const text = [move.verb, ...words].join(" ");
  const last = move.arguments.at(-1)?.value.case;
  if (choice !== undefined && last !== "range" && last !== "choose") {
    throw new RangeError(`\`${text}\` leaves nothing to choose.`);
  }
  return text;
}

function numberFrom({ low, high, step }: NumberRange, choice: Choice): string {
  const number = typeof choice === "number" && Number.isInteger(choice) ? BigInt(choice) : choice;
  if (typeof number !== "bigint" || number < low || number > high || (number - low) % step) {
    const given = typeof choice === "string" ? `the text "${choice}"` : choice;
    throw new RangeError(`Choose a number from ${low} to ${high}, in steps of ${step}, not ${given}.`);
  }
  return String(number);
}

function wordsFrom({ words, least, most }: WordChoice, choice: Choice): string[] {
  if (choice === undefined && least === words.length) return words;
  const chosen: string[] = Array.isArray(choice) ? [...choice] : [];
  const count = (list: string[], word: string) => list.filter((each) => each === word).length;
  const isOffered = chosen.every((word) => count(chosen, word) <= count(words, word));
  if (!isOffered || chosen.length < least || chosen.length > most) {
    const howMany = most > least ? `${least} to ${most}` : least;
    throw new RangeError(`Choose ${howMany} of ${words.join(", ")}, not ${choice}.`);
  }
  return chosen.sort((a, b) => words.indexOf(a) - words.indexOf(b));
}

function* combinations(words: string[], size: number): Generator<string[], void> {
  if (!size) return yield [];
  for (const [index, word] of words.entries()) {
    for (const rest of combinations(words.slice(index + 1), size - 1)) yield [word, ...rest];
  }
}
