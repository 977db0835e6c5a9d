/** The Spanish pack: golds, cups, swords and clubs, with a jack, a knight and a king. */

import { bySuitAndRank, CardFace, type Figure, type SuitArt } from "./CardFace";

const suits: Record<string, SuitArt> = {
  o: {
    colour: "var(--dark-gold)",
    symbol: (
      <g stroke="var(--dark-gold)">
        <circle r="9.2" fill="var(--gold)" />
        <circle r="6" fill="var(--glow)" stroke-width=".7" />
        <path d="M0-4.5l1.3 3.2L4.5 0 1.3 1.3 0 4.5l-1.3-3.2L-4.5 0l3.2-1.3z" stroke="none" />
      </g>
    ),
  },
  c: {
    colour: "var(--red)",
    symbol: (
      <g stroke="var(--ink)" stroke-width=".6">
        <path d="M-1.3 1h2.6v5l4.7 2.5v1.3H-6V8.5L-1.3 6z" fill="var(--gold)" />
        <path d="M-7.5-8h15c0 7-3 10.5-7.5 10.5S-7.5-1-7.5-8z" />
        <path d="M-8-9.7h16v2.5H-8z" fill="var(--gold)" />
      </g>
    ),
  },
  e: {
    colour: "var(--blue)",
    symbol: (
      <g stroke="var(--ink)" stroke-width=".6" transform="rotate(28)">
        <path d="M0-13l2.8 4.5V4h-5.6V-8.5z" />
        <path d="M0-9V3" stroke="var(--paper)" />
        <path d="M-6.5 3.5h13v2.6H1.4v4.4L0 12.5l-1.4-2V6.1h-5.1z" fill="var(--gold)" />
      </g>
    ),
  },
  b: {
    colour: "var(--green)",
    symbol: (
      <g stroke="var(--ink)" stroke-width=".6" transform="rotate(24)">
        <path d="M-4.5-8c0-5 9-5 9 0L4-5l2.3-.8-.1 2.3-3 2L1.7 11c0 1.5-3.4 1.5-3.4 0L-2.5 3-5 1.2l-.3-2.2 2.2.6z" />
        <path d="M-1.5-7.5l.4 3M1-2l-.2 3" stroke="var(--glow)" stroke-width="1" stroke-linecap="round" />
      </g>
    ),
  },
};

const FIGURES: Record<string, Figure> = { 10: "page", 11: "knight", 12: "king" };

function Face({ code }: { code: string }) {
  const rank = code.slice(0, -1);
  return (
    <CardFace rank={rank} suit={suits[code.slice(-1)] as SuitArt} shows={FIGURES[rank] ?? Number(rank)} />
  );
}

/** `ranks` are in the order in which a game's hand is sorted. */
export function spanishPack(ranks = "1 2 3 4 5 6 7 8 9 10 11 12") {
  return { Face, suits, compare: bySuitAndRank("oceb", ranks) };
}
