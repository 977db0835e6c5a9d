/** What Brisca, Tute and Guinyot share: the order of the cards, the face-up trump, and marriages. */

import type { MarriageDeclared } from "@tapete/sdk/protos/games/v1/tricks";
import { SuitMark } from "../../art/CardFace";
import { spanishPack } from "../../art/spanish";
import { Card, Stock } from "../../board/cards";
import { Action, Piece } from "../../board/controls";
import type { BoardProps } from "../../board/game";
import { useTable } from "../../board/table-context";
import { tricks } from "../../words/games/tricks";

export const PACK = spanishPack("2 4 5 6 7 10 11 12 3 1");
/** In Guinyot the jack beats the knight. */
export const GUINYOT_PACK = spanishPack("2 4 5 6 7 11 10 12 3 1");

const PLAIN_MARRIAGE = 20;
const TRUMP_MARRIAGE = 40;

type Playing<View> = Pick<BoardProps<View>, "view" | "moves" | "play">;

/** The stock, lying on the card that shows trumps. Touching that card swaps the seven for it. */
export function FaceUpTrump({ view, moves, play }: Playing<{ faceUp: string; stock: number }>) {
  const { words } = useTable();
  if (!view.faceUp) return null;
  return (
    <div class="face-up-trump">
      <Piece
        name={(moves.has("swap") ? tricks.swap : tricks.faceUp)({ card: words.cards([view.faceUp]) })}
        isLit={moves.has("swap")}
        onTouch={() => play("swap")}
      >
        <Card pack={PACK} code={view.faceUp} />
      </Piece>
      <span role="img" aria-label={tricks.stock({ count: view.stock })}>
        <Stock count={view.stock} />
      </span>
    </div>
  );
}

/** The swap again, in words, since a lit card is easily missed, and each declaration that can be made. */
export function SpanishActions({ view, moves, play }: Playing<{ trump: string }>) {
  const { words } = useTable();
  const label = (suit: string) => (
    <>
      {tricks.declare({ points: suit === view.trump ? TRUMP_MARRIAGE : PLAIN_MARRIAGE })}
      <span class="unseen"> {tricks.inSuit({ suit: words.suit(suit) })}</span>
      <SuitMark suit={PACK.suits[suit]} />
    </>
  );
  return (
    <>
      {moves.has("swap") && <Action onTouch={() => play("swap")}>{tricks.swapShort()}</Action>}
      {moves.values("declare").map((what) => (
        <Action key={what} isMain onTouch={() => play(`declare ${what}`)}>
          {what === "tute" ? tricks.declareTute() : label(what)}
        </Action>
      ))}
    </>
  );
}

/** A seat's tricks, and the marriages that it has declared. */
export function TricksAndMarriages({
  view,
  seat,
}: {
  view: { tricksWon: number[]; declarations: MarriageDeclared[] };
  seat: number;
}) {
  const { words } = useTable();
  const own = view.declarations.filter((each) => each.seat === seat);
  return (
    <>
      {tricks.tricks({ count: view.tricksWon[seat] ?? 0 })}
      {own.map(({ suit, points }) => (
        <b
          key={suit}
          class="note-line"
          role="img"
          aria-label={tricks.declared({ points, suit: words.suit(suit) })}
        >
          {points} <SuitMark suit={PACK.suits[suit]} />
        </b>
      ))}
    </>
  );
}
