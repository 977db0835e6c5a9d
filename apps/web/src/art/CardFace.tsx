/** What the Spanish and French packs share: a card of 60 by 90, its corner, its pips and its figures. */

import type { ComponentChildren } from "preact";

export interface SuitArt {
  /** Of the corner's rank, and of a figure's clothes. */
  colour: string;
  /** Drawn within 10 of the origin. */
  symbol: ComponentChildren;
}

export type Figure = "page" | "knight" | "queen" | "king";

/** For each count, the pips as column and row, from -1 to 1. */
const PIPS: Record<number, string> = {
  2: "0,-.8 0,.8",
  3: "0,-1 0,0 0,1",
  4: "-1,-.8 1,-.8 -1,.8 1,.8",
  5: "-1,-1 1,-1 0,0 -1,1 1,1",
  6: "-1,-1 1,-1 -1,0 1,0 -1,1 1,1",
  7: "-1,-1 1,-1 0,-.5 -1,0 1,0 -1,1 1,1",
  8: "-1,-1 1,-1 0,-.5 -1,0 1,0 0,.5 -1,1 1,1",
  9: "-1,-1 1,-1 -1,-.33 1,-.33 0,0 -1,.33 1,.33 -1,1 1,1",
  10: "-1,-1 1,-1 0,-.67 -1,-.33 1,-.33 -1,.33 1,.33 0,.67 -1,1 1,1",
};

const HEADS: Record<Exclude<Figure, "knight">, ComponentChildren> = {
  page: (
    <>
      <path d="M21 34c0-9 18-11 19-1z" />
      <path d="M34 27c2-6 7-8 10-7-2 4-5 7-10 7z" fill="var(--gold)" />
    </>
  ),
  queen: (
    <>
      <path d="M23 33c-5 6-3 13-5 18h6zM37 33c5 6 3 13 5 18h-6z" fill="var(--dark-gold)" />
      <path d="M22.5 33l-1-7 4.5 3 4-6 4 6 4.5-3-1 7z" fill="var(--gold)" />
    </>
  ),
  king: (
    <>
      <path d="M22.5 40c3 4 5 2 7.5 2s4.5 2 7.5-2c1 8-4 13-7.5 14-3.5-1-8.5-6-7.5-14z" fill="var(--paper)" />
      <path d="M22 33l-2-12 5.5 5 4.5-8 4.5 8 5.5-5-2 12z" fill="var(--gold)" />
    </>
  ),
};

interface Props {
  rank: string;
  suit: SuitArt;
  /** A number of pips, or a figure. */
  shows: number | Figure;
}

export function CardFace({ rank, suit, shows }: Props) {
  const symbol = (x: number, y: number, scale: number) => (
    <g key={`${x} ${y}`} transform={`translate(${x} ${y}) scale(${scale})`}>
      {suit.symbol}
    </g>
  );
  const pips = (count: number) =>
    (PIPS[count] ?? "0,0").split(" ").map((pip) => {
      const [column = 0, row = 0] = pip.split(",").map(Number);
      return symbol(
        30 + column * 14.5,
        54.5 + row * 21,
        count === 1 ? 2.1 : count < 7 ? 0.92 : count < 9 ? 0.84 : 0.68,
      );
    });
  return (
    <svg viewBox="0 0 60 90" fill={suit.colour} aria-hidden="true">
      <CardPaper />
      <text
        x="4"
        y="18"
        font-size="17"
        font-weight="700"
        textLength={rank.length > 1 ? 18 : undefined}
        lengthAdjust="spacingAndGlyphs"
      >
        {rank}
      </text>
      {symbol(rank.length > 1 ? 30 : 25.5, 11.8, 0.68)}
      <rect x="3.5" y="22.5" width="53" height="64" rx="3" fill-opacity=".08" />
      {typeof shows === "number" ? (
        pips(shows)
      ) : (
        <g transform="translate(-4.5 3.5) scale(1.15)">
          <Portrait figure={shows} />
          <circle cx="29" cy="62.5" r="7.5" fill="var(--paper)" />
          {symbol(29, 62.5, 0.58)}
        </g>
      )}
    </svg>
  );
}

function Portrait({ figure }: { figure: Figure }) {
  return (
    <g stroke="var(--ink)" stroke-width=".7" stroke-linejoin="round">
      {figure === "knight" ? (
        <>
          <path d="M33 23c9 3 13 14 9 33l-5-3z" fill="var(--gold)" />
          <path d="M16 72c0-13 9-19 13-28l-7 4c-3 1-6-2-5-5l9-16 1-7 5 5c8 4 11 24 9 47z" />
          <circle cx="27.5" cy="32.5" r="1.4" fill="var(--paper)" stroke="none" />
        </>
      ) : (
        <>
          <path d="M15 72c0-14 4-22 15-24 9 2 12 10 12 24z" />
          <ellipse cx="30" cy="39" rx="7.5" ry="8.5" fill="var(--skin)" />
          <path
            d="M27 37.5v1.5M33 37.5v1.5M28 43q2 1.2 4 0"
            fill="none"
            stroke-width="1.1"
            stroke-linecap="round"
          />
          {HEADS[figure]}
        </>
      )}
    </g>
  );
}

/** A suit's symbol beside its name. */
export function SuitMark({ suit }: { suit: SuitArt | undefined }) {
  return (
    <svg class="suit-mark" viewBox="-10 -10 20 20" fill={suit?.colour} aria-hidden="true">
      {suit?.symbol}
    </svg>
  );
}

/** Sorts by suit and then by rank. A suit's letter ends a card's code. */
export function bySuitAndRank(suits: string, ranks: string): (one: string, other: string) => number {
  const order = ranks.split(" ");
  const place = (code: string) => suits.indexOf(code.slice(-1)) * 100 + order.indexOf(code.slice(0, -1));
  return (one, other) => place(one) - place(other);
}

/** A blank card, in a view box of 60 by 90. */
export function CardPaper() {
  return (
    <rect
      x=".3"
      y=".3"
      width="59.4"
      height="89.4"
      rx="5.5"
      fill="var(--paper)"
      stroke="#0005"
      stroke-width=".6"
    />
  );
}
