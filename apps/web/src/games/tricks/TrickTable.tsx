/** What every game of tricks shares: the trick in the middle, the hand, and the score of each deal. */

import "./tricks.css";
import type { DealScore } from "@tapete/sdk/protos/games/v1/common";
import type { TrickWon } from "@tapete/sdk/protos/games/v1/tricks";
import type { ComponentChildren } from "preact";
import { type SuitArt, SuitMark } from "../../art/CardFace";
import { Card, Hand, HeldCards, type Pack } from "../../board/cards";
import { Fact, Felt, useSides } from "../../board/Felt";
import { type BoardProps, eventsNamed } from "../../board/game";
import { Look, ScoreSheet } from "../../board/sheets";
import { useTable } from "../../board/table-context";
import { capital } from "../../words";
import { tricks } from "../../words/games/tricks";
import { table } from "../../words/table";
import { Declared } from "./Declared";

export interface TrickView {
  scores: number[];
  hand: string[];
  handSizes: number[];
  dealer: number;
  leader: number;
  trick: string[];
  tricksWon: number[];
  lastTrick?: TrickWon;
  lastDeal?: DealScore;
}

export type SuitedPack = Pack & { suits: Record<string, SuitArt> };

interface Props extends BoardProps<TrickView> {
  pack: Pack;
  clockwise?: boolean;
  facts?: ComponentChildren;
  actions?: ComponentChildren;
  /** In place of the tricks that a seat has won. */
  noteOf?(seat: number): ComponentChildren;
  /** In place of the hand whose cards are played by touching them. */
  hand?: ComponentChildren;
  /** In the centre, beside the trick. */
  children?: ComponentChildren;
  /** In the centre before the first trick, such as the bidding. It waits for the last deal's to have been seen. */
  opening?: ComponentChildren;
}

export function TrickTable({
  view,
  moves,
  play,
  events,
  isLooking,
  pack,
  noteOf,
  hand,
  children,
  opening,
  ...rest
}: Props) {
  const { update } = useTable();
  const [won] = isLooking ? eventsNamed(events, "TrickWon") : [];
  const [scored] = isLooking && !update.ending ? eventsNamed(events, "DealScore") : [];
  return (
    <Felt
      {...rest}
      seatDetails={(seat) => ({
        score: view.scores[seat],
        isDealer: seat === view.dealer,
        note: noteOf ? noteOf(seat) : tricks.tricks({ count: view.tricksWon[seat] ?? 0 }),
        holds: <HeldCards pack={pack} seat={seat} count={view.handSizes[seat] ?? 0} />,
      })}
      hand={
        hand ?? (
          <Hand
            pack={pack}
            cards={view.hand}
            from="stock"
            isLit={(card) => moves.has("play", card)}
            onTouch={(card) => play(`play ${card}`)}
          />
        )
      }
      overlay={
        scored ? (
          <Look title={table.dealScore({ deal: scored.deal })} isLate={won !== undefined}>
            <ScoreSheet score={scored} />
          </Look>
        ) : (
          isLooking && <Declared pack={pack} events={events} />
        )
      }
    >
      <Trick
        pack={pack}
        clockwise={rest.clockwise}
        {...(won ?? { cards: view.trick, leader: view.leader })}
      />
      {children}
      {opening && !won && <div class="opening">{opening}</div>}
    </Felt>
  );
}

interface TrickProps {
  pack: Pack;
  clockwise?: boolean;
  cards: string[];
  leader: number;
  /** Who has won it. */
  seat?: number;
}

/** Each card lies before the seat that played it. */
function Trick({ pack, clockwise, cards, leader, seat: winner }: TrickProps) {
  const { names } = useTable();
  const sideOf = useSides(clockwise);
  return (
    <ul class="trick" aria-label={tricks.trick()}>
      {cards.map((code, index) => {
        const seat = (leader + index) % names.length;
        const to = winner === undefined ? undefined : `seat-${winner}`;
        return (
          <li key={code} class={`${sideOf(seat)} ${seat === winner ? "winning" : ""}`}>
            <span class="unseen">{names[seat]}</span>
            <Card pack={pack} code={code} from={`seat-${seat}`} to={to} />
          </li>
        );
      })}
    </ul>
  );
}

export function Trumps({ pack, suit }: { pack: SuitedPack; suit: string }) {
  return (
    <Fact name={tricks.trumps()}>
      <SuitMark suit={pack.suits[suit]} />
      {capital(useTable().words.suit(suit))}
    </Fact>
  );
}

/** For `Game.Why`: the rule that decided the match, and its last deal. */
export function TrickEnding({ rule, view }: { rule: string; view: TrickView }) {
  return (
    <>
      <p>{rule}</p>
      {view.lastDeal && <ScoreSheet score={view.lastDeal} />}
    </>
  );
}
