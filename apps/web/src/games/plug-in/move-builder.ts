/** Putting any structured move together, a touch for its verb and for each argument. */

import { type MoveArgument, type StructuredMove, spell } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { useChoice } from "../../board/controls";
import { Moves } from "../../board/moves";
import { asCopies, codeOf } from "../parts/copies";

export type MoveBuilder = ReturnType<typeof useMoveBuilder>;

const fixedValue = ({ value }: MoveArgument) =>
  value.case === "word" || value.case === "number" ? `${value.value}` : undefined;

/** The moves that begin with these words, each with the argument that comes next, if it has one. */
function following(moves: Moves, [verb = "", ...values]: string[]) {
  return moves
    .of(verb)
    .filter((move) =>
      values.every((value, index) => move.arguments[index] && fixedValue(move.arguments[index]) === value),
    )
    .map((move) => ({ move, next: move.arguments[values.length] }));
}

export function useMoveBuilder(moves: Moves, play: (move: string) => void) {
  const [touched, setTouched] = useState<string[]>([]);
  const verbs = [...new Set(moves.all.map(({ verb }) => verb))];
  const hasBegun = following(moves, touched).length > 0;
  const isOnlyVerb = verbs.length === 1 && moves.all.some((move) => move.arguments.length);
  /** The verb and the arguments so far. */
  const words = hasBegun ? touched : isOnlyVerb ? verbs : [];
  const ways = following(moves, words);

  const choices = ways.flatMap(({ next }) => (next?.value.case === "choose" ? next.value.value : []));
  const choosable = [...new Set(choices.flatMap((choice) => asCopies(choice.words)))];
  const choice = useChoice(choosable);
  const ranges = ways.flatMap(({ move, next }) =>
    next?.value.case === "range" ? { ...move, arguments: [next] } : [],
  );

  const cancel = () => {
    setTouched([]);
    choice.clear();
  };
  const send = (move: string) => {
    cancel();
    play(move);
  };
  /** It goes on past the notation's fixed words, and plays the move once there is no more to ask. */
  const goTo = (longer: string[]): void => {
    const nexts = following(moves, longer).map(({ next }) => next);
    const [fixed, ...others] = new Set(
      nexts.map((next) => (next && !next.name ? fixedValue(next) : undefined)),
    );
    if (nexts.every((next) => !next)) send(longer.join(" "));
    else if (fixed && !others.length) goTo([...longer, fixed]);
    else setTouched(longer);
  };
  const spelled = ways.map(({ move, next }) =>
    next
      ? next.value.case === "choose" && withChosen(move, choice.chosen)
      : !choice.chosen.length && spell(move),
  );

  return {
    words,
    /** The arguments that `words` has values for. */
    said: ways[0]?.move.arguments.slice(0, words.length - 1) ?? [],
    verbs: words.length ? [] : verbs,
    /** By value: what the next argument can be. */
    options: new Map(
      ways.flatMap(({ next }) => (next && fixedValue(next) ? [[`${fixedValue(next)}`, next]] : [])),
    ),
    /** What it can be if it is a number from a range. */
    amounts: new Moves(ranges).numbers(`${words[0]}`),
    /** If it is several words: how many, and those to choose from, as copies. */
    several: choices.length
      ? {
          least: Math.min(...choices.map(({ least }) => least)),
          most: Math.max(...choices.map(({ most }) => most)),
          argument: ways.find(({ next }) => next?.value.case === "choose")?.next as MoveArgument,
        }
      : undefined,
    choosable,
    choice,
    /** The move as it stands, if that is a whole one. */
    whole: spelled.find((move) => typeof move === "string"),
    goTo,
    send,
    cancel: hasBegun ? cancel : undefined,
  };
}

function withChosen(move: StructuredMove, chosen: string[]): string | undefined {
  try {
    return spell(move, chosen.map(codeOf));
  } catch {
    return undefined; // too few, too many, or not those of this move
  }
}
