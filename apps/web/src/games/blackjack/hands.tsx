/** The cards on the table: each seat's hands with their bets, and the dealer's. */

import "./hands.css";
import { type BlackjackHand, BlackjackResult } from "@tapete/sdk/protos/games/v1/blackjack";
import { frenchPack } from "../../art/french";
import { Card } from "../../board/cards";
import { signed } from "../../words";
import { blackjack } from "../../words/games/blackjack";
import { groupsAsCopies } from "../parts/copies";
import { Chip } from "./Chip";

const PACK = frenchPack();
const BEST = 21;
const RESULTS: Partial<Record<BlackjackResult, () => string>> = {
  [BlackjackResult.BLACKJACK]: blackjack.blackjack,
  [BlackjackResult.WON]: blackjack.won,
  [BlackjackResult.PUSH]: blackjack.push,
  [BlackjackResult.LOST]: blackjack.lost,
  [BlackjackResult.BUST]: blackjack.bust,
};

interface HandsProps {
  round: number;
  seat: number;
  hands: BlackjackHand[];
  /** The index of the hand that is being played. */
  inPlay: number | undefined;
}

export function Hands({ round, seat, hands, inPlay }: HandsProps) {
  const copies = groupsAsCopies(hands.map(({ cards }) => cards));
  return (
    <ul class="bet-hands" style={{ "--hands": hands.length }}>
      {hands.map((hand, index) => (
        <li key={index} class={index === inPlay ? "in-play" : ""} aria-current={index === inPlay}>
          <div class="overlapping">
            {hand.cards.map((code, place) => {
              const piece = `${round}/${seat}/${copies[index]?.[place]}`;
              return <Card key={piece} pack={PACK} {...{ code, piece }} from="shoe" />;
            })}
          </div>
          <p class="hand-facts">
            <span
              role="img"
              aria-label={blackjack.staked({ amount: hand.bet })}
              data-piece={`${round}/${seat}/bet/${index}`}
              data-from={`seat-${seat}`}
            >
              <Chip amount={Number(hand.bet)} />
            </span>
            {hand.cards.length > 0 && <b class="hand-total">{totalOf(hand, index === inPlay)}</b>}
          </p>
          <Outcome hand={hand} />
        </li>
      ))}
    </ul>
  );
}

/** Both counts of an ace matter only while the hand can still take a card. */
function totalOf({ total, soft }: BlackjackHand, isInPlay: boolean): string {
  return soft && isInPlay ? blackjack.soft({ low: total - 10, total }) : `${total}`;
}

function Outcome({ hand: { result, net, total } }: { hand: BlackjackHand }) {
  if (!result) return total > BEST ? <p class="hand-result behind">{blackjack.bust()}</p> : null;
  const word = RESULTS[result] ?? (net ? blackjack.lost : blackjack.returned);
  return (
    <p class={`hand-result paid ${net > 0 ? "ahead" : net < 0 ? "behind" : ""}`}>
      <span class={net ? "result-word" : ""}>{word()}</span> {net !== 0n && signed(net)}
    </p>
  );
}

interface DealerProps {
  round: number;
  /** While the round is being played. */
  upcard: string;
  /** Once it is over. */
  hand: BlackjackHand | undefined;
}

export function Dealer({ round, upcard, hand }: DealerProps) {
  const cards = hand?.cards ?? (upcard ? [upcard, ""] : []);
  const isBlackjack = hand?.total === BEST && cards.length === 2;
  return (
    <section class="dealer" aria-label={blackjack.dealer()}>
      <p class="dealer-name">
        {blackjack.dealer()}
        {hand && (
          <b class="hand-total paid">
            {isBlackjack ? blackjack.blackjack() : hand.total} {hand.total > BEST && blackjack.bust()}
          </b>
        )}
      </p>
      <div class="overlapping">
        {cards.map((code, index) => (
          <Card key={index} pack={PACK} code={code} piece={`${round}/dealer/${index}`} from="shoe" />
        ))}
        {!cards.length && <span class="card vacant" />}
      </div>
      <span class="shoe" data-place="shoe">
        <Card pack={PACK} code="" />
      </span>
    </section>
  );
}
