/** The dealer at the top, the other seats' boxes below, and the player's own at the bottom. */

import "./blackjack.css";
import { BlackjackExit, BlackjackPhase, type BlackjackView } from "@tapete/sdk/protos/games/v1/blackjack";
import { Action } from "../../board/controls";
import { Fact } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { Seat } from "../../board/Seat";
import { useTable } from "../../board/table-context";
import { number, signed } from "../../words";
import { blackjack } from "../../words/games/blackjack";
import { table } from "../../words/table";
import { Betting, Decisions } from "./controls";
import { Dealer, Hands } from "./hands";

function Board(props: BoardProps<BlackjackView>) {
  const { view, moves, events, isLooking } = props;
  const { seat: own, goOn } = useTable();
  const isLast = !view.phase && view.lastRound?.round === view.round;
  const paid = isLast ? view.lastRound : isLooking ? eventsNamed(events, "BlackjackRound")[0] : undefined;
  const round = paid?.round ?? view.round;
  const payoutOf = (seat?: number) => paid?.payouts.find((each) => each.seat === seat);
  const net = payoutOf(own)?.net;
  const others = [...view.seats.keys()].filter((seat) => seat !== own);

  const plate = (seat: number) => (
    <Seat
      seat={seat}
      score={view.seats[seat]?.chips}
      isOut={Boolean(view.seats[seat]?.exit)}
      note={noteOf(view, seat, payoutOf(seat)?.insuranceNet)}
    />
  );
  const hands = (seat: number) => (
    <Hands
      {...{ round, seat }}
      hands={(paid ? payoutOf(seat) : view.seats[seat])?.hands ?? []}
      inPlay={!paid && view.turn === seat ? view.handInPlay : undefined}
    />
  );
  return (
    <div class={`felt blackjack ${others.length > 3 ? "crowded" : ""}`}>
      <dl class="facts">
        <Fact name={blackjack.round()}>{blackjack.roundOf({ round, rounds: view.rounds })}</Fact>
        <Fact name={blackjack.bets()}>{`${number(view.minBet)}–${number(view.maxBet)}`}</Fact>
      </dl>
      <Dealer round={round} upcard={view.dealerCard} hand={paid?.dealer} />
      <div class="boxes">
        <p class="house-rules">
          <b>{view.phase === BlackjackPhase.INSURANCE ? blackjack.insurancePays() : blackjack.pays()}</b>
          {blackjack.stands()}
        </p>
        {others.map((seat) => (
          <div key={seat} class="box">
            {hands(seat)}
            {plate(seat)}
          </div>
        ))}
      </div>
      {own !== undefined && (
        <section class="own-box" aria-label={table.yourHand()}>
          {plate(own)}
          {!paid && moves.has("bet") ? (
            <Betting key={round} {...props} seat={own} />
          ) : (
            <>
              {hands(own)}
              <div class="actions">
                {net !== undefined && (
                  <b class="round-net paid">
                    {blackjack.net({ sign: Math.sign(Number(net)), chips: Math.abs(Number(net)) })}
                  </b>
                )}
                {!paid && <Decisions {...props} seat={own} />}
                {paid && isLooking && goOn && <Action onTouch={goOn}>{table.goOn()}</Action>}
              </div>
            </>
          )}
        </section>
      )}
    </div>
  );
}

function noteOf({ seats, phase }: BlackjackView, seat: number, insuranceNet?: bigint): string | undefined {
  const { exit, insurance, hands = [] } = seats[seat] ?? {};
  if (insuranceNet) return blackjack.insurance({ amount: signed(insuranceNet) });
  if (insurance) return blackjack.insurance({ amount: number(insurance) });
  if (exit) return exit === BlackjackExit.CANNOT_BET ? blackjack.noChips() : blackjack.cashedOut();
  return phase > BlackjackPhase.BETTING && !hands.length ? blackjack.sittingOut() : undefined;
}

const EXITS = {
  [BlackjackExit.UNSPECIFIED]: blackjack.lastRound,
  [BlackjackExit.LEFT]: blackjack.youLeft,
  [BlackjackExit.ABSENT]: blackjack.youMissed,
  [BlackjackExit.CANNOT_BET]: blackjack.youCannotBet,
};

function Why({ view }: { view: BlackjackView }) {
  const own = view.seats[useTable().seat ?? -1];
  return (
    <p>
      {own && `${EXITS[own.exit]?.() ?? ""} ${blackjack.brought({ brought: own.buyIn, chips: own.chips })} `}
      {blackjack.whoWins()}
    </p>
  );
}

export default { Board, Why } satisfies Game<BlackjackView>;
