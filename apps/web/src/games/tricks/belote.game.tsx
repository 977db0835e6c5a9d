import type { BeloteView } from "@tapete/sdk/protos/games/v1/belote";
import { bySuitAndRank, SuitMark } from "../../art/CardFace";
import { frenchPack } from "../../art/french";
import { Card } from "../../board/cards";
import { Action, Piece } from "../../board/controls";
import { Fact } from "../../board/Felt";
import type { BoardProps, Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { belote, tricks } from "../../words/games/tricks";
import { type SuitedPack, TrickEnding, TrickTable, Trumps } from "./TrickTable";

const SEATS = 4;
const PLAIN = frenchPack("7 8 9 j q k 10 a");
const byTrumpRank = bySuitAndRank("", "7 8 q k 10 a 9 j");

/** In trumps the jack and the nine are the highest. */
function packFor(trump: string): SuitedPack {
  const areTrumps = (...cards: string[]) => cards.every((card) => card.slice(-1) === trump);
  return { ...PLAIN, compare: (a, b) => (areTrumps(a, b) ? byTrumpRank : PLAIN.compare)(a, b) };
}

function Board(props: BoardProps<BeloteView>) {
  const { view } = props;
  return (
    <TrickTable
      {...props}
      pack={packFor(view.trump)}
      facts={
        <>
          {view.trump && <Trumps pack={PLAIN} suit={view.trump} />}
          <Fact name={tricks.target()}>{view.target}</Fact>
          {view.held > 0 && <Fact name={belote.held()}>{view.held}</Fact>}
        </>
      }
      actions={<Calls {...props} />}
      noteOf={(seat) => (view.trump ? <Progress view={view} seat={seat} /> : passesOf(view, seat))}
      opening={!view.trump && <Offer {...props} />}
    />
  );
}

/** The face-up card. Touching it takes its suit as trumps. */
function Offer({ view, moves, play }: BoardProps<BeloteView>) {
  const { words } = useTable();
  const isOnOffer = view.biddingRound === 1;
  return (
    <>
      <Piece
        name={belote.takeCard({ card: words.cards([view.faceUp]) })}
        isLit={isOnOffer && moves.has("take")}
        onTouch={() => play("take")}
      >
        <Card pack={PLAIN} code={view.faceUp} />
      </Piece>
      <p>{isOnOffer ? belote.offered({ suit: words.suit(view.faceUp.slice(-1)) }) : belote.another()}</p>
    </>
  );
}

function Calls({ view, moves, play }: BoardProps<BeloteView>) {
  const { words } = useTable();
  return (
    <>
      {view.biddingRound === 1 && moves.has("take") && (
        <Action isMain onTouch={() => play("take")}>
          {belote.take()} <SuitMark suit={PLAIN.suits[view.faceUp.slice(-1)]} />
        </Action>
      )}
      {moves.values("take").map((suit) => (
        <Action key={suit} isMain onTouch={() => play(`take ${suit}`)}>
          <span class="unseen">{belote.takeSuit({ suit: words.suit(suit) })}</span>
          <SuitMark suit={PLAIN.suits[suit]} />
        </Action>
      ))}
      {moves.has("pass") && <Action onTouch={() => play("pass")}>{belote.pass()}</Action>}
      {moves.has("announce") && (
        <Action isMain onTouch={() => play("announce")}>
          {belote.announce()}
        </Action>
      )}
    </>
  );
}

function passesOf({ passes, dealer }: BeloteView, seat: number): string {
  const speaksAfter = (seat - dealer - 1 + SEATS) % SEATS;
  const round = Math.ceil((passes - speaksAfter) / SEATS);
  return round > 0 ? belote.passed({ round: `${round}` }) : "";
}

/** What a seat's pair has made in this deal, and what the seat has had to do with it. */
function Progress({ view, seat }: { view: BeloteView; seat: number }) {
  const shown = view.announcements.filter((each) => each.seat === seat).flatMap((each) => each.combinations);
  const points = shown.reduce((sum, each) => sum + each.points, 0);
  return (
    <>
      {seat === view.taker && <b class="note-line">{belote.taker()}</b>}
      {tricks.soFar({ count: view.dealPoints[seat] ?? 0 })}
      {points > 0 && <span class="note-line">{belote.announced({ points })}</span>}
      {view.belote?.seat === seat && <span class="note-line">{belote.belote()}</span>}
    </>
  );
}

export default {
  Board,
  Why: ({ view }) => <TrickEnding view={view} rule={tricks.reached({ target: view.target })} />,
} satisfies Game<BeloteView>;
