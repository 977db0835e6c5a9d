/** What Chinchón, Remigio and Domino share: penalty points up to a limit, rejoining, and the hands at a deal's end. */

import "./penalties.css";
import type { DealScore } from "@tapete/sdk/protos/games/v1/common";
import type { EliminationStanding } from "@tapete/sdk/protos/games/v1/elimination";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Action } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed } from "../../board/game";
import type { SeatDetails } from "../../board/Seat";
import { Look } from "../../board/sheets";
import { TableContext, useTable } from "../../board/table-context";
import { number, signed } from "../../words";
import { common } from "../../words/common";
import { penalties } from "../../words/games/penalties";
import { table } from "../../words/table";

interface PenaltyView {
  scores: number[];
  /** An express game has none. */
  standing?: EliminationStanding;
  lastDeal?: DealScore;
}

interface Props extends BoardProps<PenaltyView> {
  deal: number;
  facts?: ComponentChildren;
  seatDetails(seat: number): SeatDetails;
  actions?: ComponentChildren;
  hand: ComponentChildren;
  /** The last finished deal, as `ShownHands`. */
  showdown: ComponentChildren;
  /** The showdown waits for the last move to have been seen. */
  isLate?: boolean;
  children: ComponentChildren;
}

export function PenaltyTable(props: Props) {
  const { view, moves, play, events, isLooking, deal, seatDetails } = props;
  const { standing, lastDeal } = view;
  const facts = useTable();
  const [recalled, setRecalled] = useState<number>();
  const isJustScored = isLooking && eventsNamed(events, "DealScore").length > 0;
  const isShowing = lastDeal && (isJustScored || recalled === lastDeal.deal);
  const goOn = isJustScored ? facts.goOn : () => setRecalled(undefined);
  const detailsOf = (seat: number): SeatDetails => {
    if (!standing) return seatDetails(seat);
    const score = view.scores[seat];
    if (standing.out.includes(seat)) return { score, isOut: true, note: penalties.out() };
    const details = seatDetails(seat);
    return {
      ...details,
      score,
      note: details.note || (standing.rejoined.includes(seat) && penalties.rejoined()),
    };
  };
  return (
    <Felt
      inRow
      facts={
        <>
          {standing && <Fact name={penalties.deal()}>{isJustScored ? lastDeal?.deal : deal}</Fact>}
          {standing && <Fact name={penalties.limit()}>{standing.limit}</Fact>}
          {!standing && <Fact name={penalties.oneDeal()}>{penalties.lowestWins()}</Fact>}
          {props.facts}
        </>
      }
      seatDetails={detailsOf}
      actions={!standing?.offer && props.actions}
      hand={props.hand}
      overlay={
        isShowing && (
          <TableContext.Provider value={{ ...facts, goOn }}>
            <Look title={table.dealScore({ deal: lastDeal.deal })} isLate={isJustScored && props.isLate}>
              {props.showdown}
            </Look>
          </TableContext.Provider>
        )
      }
    >
      {props.children}
      {standing?.offer && moves.has("rejoin") && !isShowing && (
        <div class="rejoining panel stack">
          <p>{penalties.overLimit({ limit: standing.limit })}</p>
          <div class="actions">
            <Action isMain onTouch={() => play("rejoin")}>
              {penalties.rejoin({ total: standing.offer.total })}
            </Action>
            <Action onTouch={() => play("quit")}>{penalties.quit()}</Action>
          </div>
        </div>
      )}
      {lastDeal && (
        <button type="button" class="button last-deal" onClick={() => setRecalled(lastDeal.deal)}>
          {penalties.lastDeal()}
        </button>
      )}
    </Felt>
  );
}

interface ShownProps<Hand> {
  hands: Hand[];
  score: DealScore | undefined;
  children(hand: Hand): ComponentChildren;
}

/** What each seat was left with, what that cost it, and its total. */
export function ShownHands<Hand extends { seat: number }>({ hands, score, children }: ShownProps<Hand>) {
  const { names, words, seat: own } = useTable();
  const linesOf = (seat: number) => score?.lines.filter(({ seats }) => seats.includes(seat)) ?? [];
  return (
    <ul class="shown-hands">
      {hands.map((hand) => (
        <li key={hand.seat}>
          <bdi>{hand.seat === own ? common.you() : names[hand.seat]}</bdi>
          <p class="shown-lines">
            {linesOf(hand.seat).map((line) => (
              <span key={line.code}>
                {words.scoreLine(line)} <b>{signed(line.points)}</b>{" "}
              </span>
            ))}
          </p>
          <p class="shown-total">
            <small>{table.total()}</small> <b>{number(score?.totals[hand.seat] ?? 0)}</b>
          </p>
          <div class="shown-pieces">{children(hand)}</div>
        </li>
      ))}
    </ul>
  );
}

/** The rule by which a match with a limit was won. */
export function limitRule({ limit, out }: EliminationStanding, seats: number): string {
  return seats - out.length === 1 ? penalties.lastIn({ limit }) : penalties.lowestTotal();
}
