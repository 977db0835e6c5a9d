/** The pictures of the games that are not played with a Spanish or French pack. */

import type { ComponentChildren } from "preact";

const [RED, BLUE, GOLD, GREEN] = ["red", "blue", "gold", "green"].map((name) => `var(--${name})`);
const [PAPER, INK] = ["var(--paper)", "var(--ink)"];
const COLOURS = [RED, BLUE, GOLD, GREEN];
const STAR = "M0-7l2 4.6 5 .5-3.7 3.3 1.1 5L0 3.8l-4.4 2.6 1.1-5L-7-1.9l5-.5z";

/** For each count, which squares of a grid of three by three have a pip. */
const PIPS = ["", "4", "26", "246", "0268", "02468", "012678"];

interface Place {
  x?: number;
  y?: number;
  turn?: number;
  scale?: number;
}

export function At({ x = 0, y = 0, turn = 0, scale = 1, children }: Place & { children: ComponentChildren }) {
  return <g transform={`translate(${x} ${y}) rotate(${turn}) scale(${scale})`}>{children}</g>;
}

function Pips({ count, x = 0 }: { count: number; x?: number }) {
  const dots = [...(PIPS[count] ?? "")]
    .map(Number)
    .map((n) => `M${x + ((n % 3) - 1) * 6.5} ${(Math.floor(n / 3) - 1) * 6.5}h0`);
  return <path d={dots.join("")} stroke={INK} stroke-width="4.6" stroke-linecap="round" />;
}

export function Die({ pips, ...place }: Place & { pips: number }) {
  return (
    <At turn={14} {...place}>
      <rect x="-13" y="-13" width="26" height="26" rx="5" fill={PAPER} class="edged" />
      <Pips count={pips} />
    </At>
  );
}

function Tile({ ends: [left, right], ...place }: Place & { ends: [number, number] }) {
  return (
    <At {...place}>
      <rect x="-26" y="-13" width="52" height="26" rx="4" fill={PAPER} class="edged" />
      <path d="M0-10v20" stroke={INK} />
      <Pips count={left} x={-13} />
      <Pips count={right} x={13} />
    </At>
  );
}

export function Tiles({ isShort }: { isShort?: boolean }) {
  return isShort ? (
    <>
      <Tile ends={[5, 2]} x={43} y={46} turn={78} scale={1.15} />
      <Tile ends={[4, 1]} x={75} y={48} turn={102} scale={1.15} />
    </>
  ) : (
    <>
      <Tile ends={[6, 6]} x={30} y={45} turn={90} scale={1.12} />
      <Tile ends={[6, 3]} x={75} y={45} scale={1.12} />
    </>
  );
}

export function Lightning() {
  return (
    <At x={101} y={19}>
      <circle r="13" fill={GOLD} class="edged" />
      <path d="M3-9l-9 11h5l-2 7L6-2H1z" fill={INK} />
    </At>
  );
}

export function Chip() {
  return (
    <At x={94} y={68}>
      <circle r="14" fill={BLUE} class="edged" />
      <circle r="11.5" fill="none" stroke={PAPER} stroke-width="4" stroke-dasharray="5 7.04" />
      <circle r="6" fill={PAPER} />
    </At>
  );
}

export function ColourCards() {
  const cards = [
    ["7", BLUE],
    ["3", GREEN],
    ["+2", RED],
  ];
  return cards.map(([text, colour], index) => (
    <At key={text} x={36 + index * 23} y={index === 1 ? 43 : 47} turn={(index - 1) * 15}>
      <rect x="-19" y="-29" width="38" height="58" rx="4" fill={colour} stroke={PAPER} stroke-width="3" />
      <text x={index < 2 ? -5 : 0} y="8" font-size="23" fill={PAPER}>
        {text}
      </text>
    </At>
  ));
}

export function Ludo() {
  return (
    <>
      <At x={52} y={45} turn={-6}>
        <rect x="-35" y="-35" width="70" height="70" rx="4" fill={PAPER} />
        {COLOURS.map((colour, side) => (
          <g key={colour} transform={`rotate(${side * 90})`} fill={colour}>
            <rect x="-33" y="-33" width="22" height="22" rx="3" />
            <circle cx="-22" cy="-22" r="5.5" stroke={PAPER} stroke-width="2.5" />
            <path d="M0 0l-10-10h6.5v-20h7v20H10z" />
            <path d="M-10-15h20m-20-5h20m-20-5h20m-20-5h20" stroke={INK} stroke-width=".4" />
          </g>
        ))}
      </At>
      <Die x={95} y={62} pips={5} />
    </>
  );
}

export function Horses() {
  const horse = "M-15 24c0-14 9-19 13-27l-9 5c-4 1-8-3-6-7l11-16 1-8 6 6c12 4 16 24 14 47zM-18 24h36v6h-36z";
  return (
    <>
      {[GOLD, RED].map((colour, index) => (
        <At key={colour} x={32 + index * 30} y={41 + index * 6}>
          <path d={horse} fill={colour} stroke={PAPER} stroke-width="1.5" stroke-linejoin="round" />
          <circle cx="-4" cy="-14" r="1.8" fill={INK} />
        </At>
      ))}
      <Die x={97} y={62} pips={6} scale={0.9} />
    </>
  );
}

export function Bingo({ balls }: { balls: 60 | 75 | 90 }) {
  const [columns, rows, colour] = ({ 90: [7, 3, RED], 75: [5, 5, BLUE], 60: [4, 4, GREEN] } as const)[balls];
  const size = balls === 60 ? 14 : 11.5;
  return (
    <>
      <At x={13} y={rows > 3 ? 18 : 22} turn={-7}>
        <rect width={columns * size + 5} height={rows * size + 5} rx="3" fill={PAPER} />
        {Array.from({ length: columns * rows }, (_, square) => (
          <rect
            key={square}
            x={3.5 + (square % columns) * size}
            y={3.5 + Math.floor(square / columns) * size}
            width={size - 2}
            height={size - 2}
            rx={square % (columns + 1) && square % 8 ? 1 : size}
            fill={colour}
            opacity={square % (columns + 1) && square % 8 ? 0.2 : 1}
          />
        ))}
      </At>
      <At x={84} y={57}>
        <circle r="23" fill={colour} stroke={PAPER} stroke-width="1.5" />
        <circle r="15" fill={PAPER} />
        <text y="6.5" font-size="18" fill={INK}>
          {balls}
        </text>
      </At>
    </>
  );
}

export function Kittens() {
  return [-1, 1].map((side) => (
    <At key={side} x={60 + side * 24} y={45} turn={side * 8}>
      <rect x="-22" y="-26" width="44" height="52" rx="5" fill={PAPER} class="edged" />
      <path d="M-15-2v-15l10 7h10l10-7v15c4 24-34 24-30 0z" fill={GOLD} />
      <g stroke={INK} stroke-linecap="round" fill="none">
        <path d="M-6 0v1M6 0v1M0 6h0" stroke-width="3.4" />
        <path d="M-4 10q4 1 4-4 0 5 4 4M-10 6l-9-1M-10 9l-8 3M10 6l9-1M10 9l8 3" />
      </g>
    </At>
  ));
}

export function Simon() {
  return (
    <At x={60} y={45}>
      <circle r="38" fill={INK} />
      {COLOURS.map((colour, side) => (
        <path
          key={colour}
          d="M2-33A33 33 0 0133-2H13A13 13 0 002-13z"
          transform={`rotate(${side * 90})`}
          fill={colour === GOLD ? "var(--glow)" : colour}
        />
      ))}
    </At>
  );
}

export function Dobble() {
  return [-1, 1].map((side) => (
    <At key={side} x={60 + side * 23} y={45 + side * 8} turn={side * 70}>
      <circle r="29" fill={PAPER} class="edged" />
      <path d={STAR} transform={`translate(-8 ${side * -9}) scale(${1.5 + side * 0.2})`} fill={RED} />
      {side < 0 ? (
        <>
          <path d="M-16-5l6-14 8 12z" fill={GREEN} />
          <path d="M10-18c9 10 6 16 0 16s-9-6 0-16z" fill={BLUE} />
          <circle cx="14" cy="9" r="5" fill={GOLD} />
        </>
      ) : (
        <>
          <path d="M-8 6a8 8 0 105 13 8 8 0 01-5-13z" fill={GOLD} />
          <path d="M13 3l7 7-7 7-7-7z" fill={GREEN} />
          <circle cx="14" cy="-10" r="4.5" fill="none" stroke={BLUE} stroke-width="3" />
        </>
      )}
    </At>
  ));
}
