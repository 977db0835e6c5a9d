/** The French pack: clubs, diamonds, spades and hearts, and the joker. */

import { bySuitAndRank, CardFace, type Figure, type SuitArt } from "./CardFace";

const STEM = "M0 1c0 4-1.5 7-4 9h8C1.5 8 0 5 0 1z";

const suits: Record<string, SuitArt> = {
  c: {
    colour: "var(--ink)",
    symbol: (
      <>
        <circle cy="-5" r="4.8" />
        <circle cx="-5" cy="2.2" r="4.8" />
        <circle cx="5" cy="2.2" r="4.8" />
        <circle r="2" />
        <path d={STEM} />
      </>
    ),
  },
  d: { colour: "var(--red)", symbol: <path d="M0-10Q3.5-4.5 8 0 3.5 4.5 0 10-3.5 4.5-8 0-3.5-4.5 0-10z" /> },
  s: {
    colour: "var(--ink)",
    symbol: (
      <>
        <path d="M0-10C3-5.5 9-2.5 9 2.2 9 7.5 2 8 0 3c-2 5-9 4.5-9-.8C-9-2.5-3-5.5 0-10z" />
        <path d={STEM} />
      </>
    ),
  },
  h: {
    colour: "var(--red)",
    symbol: (
      <path d="M0 9.5C-3 4.5-9.5 1-9.5-4.2-9.5-10.5-1.5-11 0-5c1.5-6 9.5-5.5 9.5.8C9.5 1 3 4.5 0 9.5z" />
    ),
  },
};

const JOKER: SuitArt = {
  colour: "var(--blue)",
  symbol: (
    <>
      <path d="M-6 6C-6 1-7-1-9 0c0-5 5-6 7-2-1-3 0-5 2-7 2 2 3 4 2 7 2-4 7-3 7 2-2-1-3 1-3 6z" />
      <path d="M-6.5 5.5h13v3h-13z" fill="var(--red)" />
      <path d="M-9 1.5h0M9 1.5h0M0-9h0" stroke="var(--gold)" stroke-width="3" stroke-linecap="round" />
    </>
  ),
};

const FIGURES: Record<string, Figure | number> = { a: 1, j: "page", q: "queen", k: "king" };

function Face({ code }: { code: string }) {
  if (code === "jk") return <CardFace rank="★" suit={JOKER} shows={1} />;
  const rank = code.slice(0, -1);
  const suit = suits[code.slice(-1)] as SuitArt;
  return <CardFace rank={rank.toUpperCase()} suit={suit} shows={FIGURES[rank] ?? Number(rank)} />;
}

/** `ranks` are in the order in which a game's hand is sorted. */
export function frenchPack(ranks = "2 3 4 5 6 7 8 9 10 j q k a") {
  return { Face, suits, compare: bySuitAndRank("cdsh", ranks) };
}
