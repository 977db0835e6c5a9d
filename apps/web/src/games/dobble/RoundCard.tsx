/** A round card, with its symbols scattered in the same way for everyone who sees it. */

import type { DobbleCard } from "@tapete/sdk/protos/games/v1/dobble";
import { Layers } from "../../art/drawing";
import { Piece } from "../../board/controls";
import { symbols as said } from "../../words/games/dobble";
import { SYMBOLS } from "./symbols";

const KEYS = Object.keys(SYMBOLS) as (keyof typeof SYMBOLS)[];
const PICTURES = Object.values(SYMBOLS);

/** Circles that fit in the card without touching: how far out, at what angle, and how wide, in hundredths of it. */
const SLOTS = [
  [3, 200, 26],
  [32, 0, 32],
  [36, 50, 22],
  [33, 98, 29],
  [37, 147, 23],
  [34, 198, 29],
  [37, 250, 24],
  [35, 300, 26],
] as const;

export function nameOf(symbol: number): string {
  const key = KEYS[symbol];
  return key ? said[key]() : "";
}

export function Picture({ symbol }: { symbol: number }) {
  return (
    <svg class="dobble-picture" viewBox="-1 -1 26 26" aria-hidden="true">
      <Layers layers={PICTURES[symbol] ?? []} />
    </svg>
  );
}

/** A fixed number from 0 to 1 for each pair. */
const noise = (one: number, other: number) =>
  Math.abs(Math.sin(one * 12.9898 + other * 78.233) * 43758.5453) % 1;

function scatter({ number, symbols }: DobbleCard, symbol: number) {
  const order = symbols.toSorted((one, other) => noise(number, one) - noise(number, other));
  const [out, degrees, width] = SLOTS[order.indexOf(symbol)] ?? SLOTS[0];
  const angle = 2 * Math.PI * (degrees / 360 + noise(number, -1));
  return {
    left: `${50 + out * Math.cos(angle) - width / 2}%`,
    top: `${50 + out * Math.sin(angle) - width / 2}%`,
    width: `${width}%`,
    "--tilt": `${Math.round(200 * noise(symbol, number)) - 100}deg`,
  };
}

interface Props {
  card: DobbleCard;
  /** Without it the card is only decoration. */
  name?: string;
  /** Only the player's own card is touched. */
  calls?: { isLit: boolean; onCall(symbol: number): void };
}

export function RoundCard({ card, name, calls }: Props) {
  return (
    <section
      class={`dobble-card ${calls?.isLit ? "open" : ""}`}
      aria-label={name}
      aria-hidden={!name}
      data-piece={`card-${card.number}`}
      data-from="pile"
    >
      {card.symbols.map((symbol) =>
        calls ? (
          <Piece
            key={symbol}
            name={nameOf(symbol)}
            style={scatter(card, symbol)}
            isLit={calls.isLit}
            onTouch={() => calls.onCall(symbol)}
          >
            <Picture symbol={symbol} />
          </Piece>
        ) : (
          <span key={symbol} style={scatter(card, symbol)} role="img" aria-label={nameOf(symbol)}>
            <Picture symbol={symbol} />
          </span>
        ),
      )}
    </section>
  );
}
