/** What four cards are called, so that a hand can be read at a glance. The server alone compares hands. */

import { spanishPack } from "../../art/spanish";
import type { Pack } from "../../board/cards";
import { useTable } from "../../board/table-context";
import { mus } from "../../words/games/mus";

const SPANISH = spanishPack();
const LOWEST_GAME = 31;
const MOST_COUNTED = 10;
/** Threes are kings, and twos are aces. */
const TRADITIONAL: Record<number, number> = { 3: 12, 2: 1 };

export function useHoldings(): { pack: Pack; describe(cards: string[]): string } {
  const { traditional } = useTable().info.options;
  const rankOf = (card: string) => {
    const rank = Number.parseInt(card, 10);
    return traditional ? (TRADITIONAL[rank] ?? rank) : rank;
  };
  return {
    pack: { ...SPANISH, compare: (one, other) => rankOf(other) - rankOf(one) },
    describe(cards) {
      const ranks = cards.map(rankOf);
      const paired = ranks.filter((rank) => ranks.indexOf(rank) !== ranks.lastIndexOf(rank)).length;
      const holding = { 2: "pair", 3: "medias", 4: "duples" }[paired] ?? "none";
      const total = ranks.reduce((sum, rank) => sum + Math.min(rank, MOST_COUNTED), 0);
      return `${mus.pairs({ holding })}, ${mus.total({ total, isGame: total >= LOWEST_GAME })}`;
    },
  };
}
