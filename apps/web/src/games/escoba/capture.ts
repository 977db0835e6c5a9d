/** Putting a capture together from one card of the hand and some of the table, touched in any order. */

import { expand } from "@tapete/sdk";
import type { EscobaView } from "@tapete/sdk/protos/games/v1/escoba";
import { useState } from "preact/hooks";
import type { BoardProps } from "../../board/game";
import { countOf } from "./pack";

const FIFTEEN = 15;

const sumOf = (cards: string[]) => cards.reduce((sum, card) => sum + countOf(card), 0);

export function useCapture({ view, moves, play }: BoardProps<EscobaView>) {
  // A choice lasts for one turn, and the hands' sizes tell a deal's turns apart.
  const turn = `${view.deal} ${view.stock} ${view.handSizes}`;
  const [touched, setTouched] = useState({ turn, cards: [] as string[] });
  const chosen = touched.turn === turn ? touched.cards : [];
  const own = chosen.find((card) => view.hand.includes(card));
  const taken = chosen.filter((card) => card !== own);
  const choose = (cards: string[]) => setTouched({ turn, cards });

  /** Each as the words of its move. */
  const captures = view.hand
    .flatMap((card) => moves.of("play", card, "take"))
    .flatMap((move) => [...expand(move)])
    .map((move) => move.split(" "));
  const canBeCompleted = (cards: string[]) =>
    captures.some((each) => cards.every((card) => each.includes(card)));

  /** Sends the move as soon as it makes 15, or cannot, so that a refusal says why. */
  function goOnWith(card: string | undefined, others: string[]): void {
    const cards = card ? [card, ...others] : others;
    const isOpen = card ? canBeCompleted(cards) && sumOf(cards) < FIFTEEN : true;
    choose(isOpen ? cards : []);
    if (!isOpen) play(others.length ? `play ${card} take ${others.join(" ")}` : `play ${card}`);
  }

  return {
    chosen,
    own,
    sum: sumOf(chosen),
    isOwnLit: (card: string) => (taken.length ? canBeCompleted([card, ...taken]) : moves.has("play", card)),
    isTableLit: (card: string) => taken.includes(card) || canBeCompleted([...chosen, card]),
    touchOwn: (card: string) => (card === own ? choose([]) : goOnWith(card, taken)),
    touchTable(card: string): void {
      if (taken.includes(card)) choose(chosen.filter((each) => each !== card));
      else if (moves.has("play")) goOnWith(own, [...taken, card]);
    },
  };
}
