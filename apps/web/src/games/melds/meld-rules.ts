/** Reading a group that the player has made. It only labels the hand: the server finds the melds that count. */

import type { Pack } from "../../board/cards";
import { codeOf } from "../parts/copies";

export interface MeldRules {
  pack: Pack;
  /** The ranks, in the order that a run follows. */
  ladder: string[];
  wild: string;
  wildPoints: number;
  largestSet: number;
}

const SMALLEST_MELD = 3;
const FIGURE_POINTS = 10;

const rankOf = (card: string) => codeOf(card).slice(0, -1);
const suitOf = (card: string) => codeOf(card).slice(-1);

export function kindOf(cards: string[], rules: MeldRules): "run" | "set" | undefined {
  const ranks = new Set(cards.filter((card) => codeOf(card) !== rules.wild).map(rankOf));
  if (cards.length < SMALLEST_MELD || !ranks.size) return undefined;
  if (ranks.size === 1 && cards.length <= rules.largestSet) return "set";
  return asRun(cards, rules) && "run";
}

export function pointsOf(cards: string[], { wild, wildPoints }: MeldRules): number {
  const points = (rank: string) =>
    rank === "a" ? 1 : Math.min(Number(rank) || FIGURE_POINTS, FIGURE_POINTS);
  return cards.reduce((sum, card) => sum + (codeOf(card) === wild ? wildPoints : points(rankOf(card))), 0);
}

/** A run from low to high, with each wild card in the place that it fills, and anything else by suit. */
export function inOrder(cards: string[], rules: MeldRules): string[] {
  return (
    asRun(cards, rules) ?? cards.toSorted((one, other) => rules.pack.compare(codeOf(one), codeOf(other)))
  );
}

function asRun(cards: string[], { ladder, wild }: MeldRules): string[] | undefined {
  const wilds = cards.filter((card) => codeOf(card) === wild);
  const naturals = cards.filter((card) => !wilds.includes(card));
  if (new Set(naturals.map(suitOf)).size !== 1) return undefined;
  const run = ladder
    .map((_, start) => ladder.slice(start, start + cards.length))
    .filter((ranks) => ranks.length === cards.length)
    .map((ranks) => ranks.map((rank) => naturals.find((card) => rankOf(card) === rank)))
    .findLast((places) => naturals.every((card) => places.includes(card)));
  return run?.map((card) => card ?? (wilds.pop() as string));
}
