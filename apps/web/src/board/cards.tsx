/** Cards on a board: one alone, a hand, a pile, and those that another seat holds. */

import "./cards.css";
import type { ComponentChildren, ComponentType } from "preact";
import { CardBack } from "../art/CardBack";
import { capital } from "../words";
import { table } from "../words/table";
import { Piece } from "./controls";
import { useTable } from "./table-context";

/** How the cards of one pack look, and how a hand of them is sorted. */
export interface Pack {
  Face: ComponentType<{ code: string }>;
  compare(one: string, other: string): number;
}

interface CardProps {
  pack: Pack;
  /** Empty for a card that lies face down. */
  code: string;
  /** By default its code. Give one where the same card can be in two places, or null for one that never moves. */
  piece?: string | null;
  /** The places that it comes from and goes to: see `Motion`. */
  from?: string;
  to?: string;
}

const MOST_IN_A_NARROW_ROW = 8;
const MOST_IN_A_WIDE_ROW = 20;
const MOST_FANNED = 5;

export function useCardName(): (code: string) => string {
  const { words } = useTable();
  return (code) => capital(words.cards([code]));
}

/** Its width is `--card`. */
export function Card({ pack, code, piece = code, from, to }: CardProps) {
  const name = useCardName();
  const described = code ? ({ role: "img", "aria-label": name(code) } as const) : {};
  return (
    <span class="card" data-piece={piece || undefined} data-from={from} data-to={to} {...described}>
      {code ? <pack.Face code={code} /> : <CardBack />}
    </span>
  );
}

interface HandProps {
  pack: Pack;
  cards: readonly string[];
  isLit(card: string): boolean;
  /** Where cards are chosen first and played afterwards. */
  chosen?: readonly string[];
  onTouch(card: string): void;
  /** Where new cards come from. */
  from?: string;
}

/** The player's own cards, sorted. On a phone a long hand takes several rows. */
export function Hand({ pack, cards, isLit, chosen, onTouch, from }: HandProps) {
  const name = useCardName();
  const sorted = cards.toSorted(pack.compare);
  const inARow = (most: number) => Math.ceil(cards.length / Math.ceil(cards.length / most)) || 1;
  const style = { "--narrow": inARow(MOST_IN_A_NARROW_ROW), "--wide": inARow(MOST_IN_A_WIDE_ROW) };
  if (useTable().seat === undefined) return null;
  return (
    <section
      class={`hand ${cards.some(isLit) ? "choosing" : ""}`}
      style={style}
      aria-label={table.yourHand()}
    >
      {sorted.map((code, index) => {
        const copy = index - sorted.indexOf(code);
        const piece = copy ? `${code}/${copy}` : code;
        return (
          <Piece
            key={piece}
            name={name(code)}
            isLit={isLit(code)}
            isChosen={chosen?.includes(code)}
            onTouch={() => onTouch(code)}
          >
            <Card {...{ pack, code, piece, from }} />
          </Piece>
        );
      })}
    </section>
  );
}

/** Cards that overlap in a line. */
export function Fan({ children }: { children: ComponentChildren }) {
  return <span class="fan">{children}</span>;
}

/** Another seat's hand: face down, but in a replay that shows every hand. */
export function HeldCards({ pack, seat, count }: { pack: Pack; seat: number; count: number }) {
  const view = useTable().openViews?.get(seat);
  if (view && "hand" in view && Array.isArray(view.hand)) {
    const cards = (view.hand as string[]).toSorted(pack.compare);
    return (
      <span class="held open">
        {cards.map((code, index) => (
          <Card key={`${code}${index}`} pack={pack} code={code} piece={null} />
        ))}
      </span>
    );
  }
  return (
    <span class="held" role="img" aria-label={table.cardCount({ count })}>
      <Fan>
        {Array.from({ length: Math.min(count, MOST_FANNED) }, (_, index) => (
          <Card key={index} pack={pack} code="" />
        ))}
      </Fan>
      {count > 0 && count}
    </span>
  );
}

/** Face-down cards to draw from, at the place `stock`. */
export function Stock({ count }: { count: number }) {
  return (
    <span class={`card stock ${count ? "" : "empty"}`} data-place="stock">
      {count > 0 && <CardBack />}
      <b>{count}</b>
    </span>
  );
}
