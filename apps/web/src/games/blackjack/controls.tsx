/** What the player can do in each part of a round. */

import type { BlackjackView } from "@tapete/sdk/protos/games/v1/blackjack";
import { useState } from "preact/hooks";
import { Action, Piece } from "../../board/controls";
import type { BoardProps } from "../../board/game";
import { blackjack } from "../../words/games/blackjack";
import { LastMove } from "../parts/LastMove";
import { CHIPS, Chip } from "./Chip";

type Props = BoardProps<BlackjackView> & { seat: number };

/** Chips are touched to build a bet, which starts as the last one. */
export function Betting({ view, moves, play, seat }: Props) {
  const amounts = moves.numbers("bet");
  const [least = 0, most = 0] = [amounts[0], amounts.at(-1)];
  const last = view.lastRound?.payouts.find((each) => each.seat === seat)?.hands[0];
  const [wanted, setWanted] = useState(last ? Number(last.bet) / (last.doubled ? 2 : 1) : least);
  const amount = Math.min(wanted, most);
  return (
    <>
      <div class="chip-tray">
        {CHIPS.filter((chip) => chip <= view.maxBet).map((chip) => (
          <Piece
            key={chip}
            name={blackjack.chip({ amount: chip })}
            isLit={amount < most}
            onTouch={() => setWanted(amount + chip)}
          >
            <Chip amount={chip} />
          </Piece>
        ))}
      </div>
      <div class="actions">
        <Leaving {...{ view, play, seat }} />
        <Action disabled={!amount} onTouch={() => setWanted(0)}>
          {blackjack.clear()}
        </Action>
        <Action isMain disabled={!amount} onTouch={() => play(`bet ${amount}`)}>
          {blackjack.bet({ amount })}
        </Action>
      </div>
    </>
  );
}

function Leaving({ view, play, seat }: Pick<Props, "view" | "play" | "seat">) {
  const warning = blackjack.leaveWarning({ chips: view.seats[seat]?.chips ?? 0 });
  return <LastMove label={blackjack.leave()} warning={warning} onConfirm={() => play("leave")} />;
}

/** The four ways to play a hand keep their places, and one that is not allowed says why. */
export function Decisions({ view, moves, play, seat }: Props) {
  const half = (view.seats[seat]?.hands[0]?.bet ?? 0n) / 2n;
  const decision = (verb: string, label: string) => (
    <button
      key={verb}
      type="button"
      class={`button ${moves.has(verb) ? "primary" : ""}`}
      aria-disabled={!moves.has(verb)}
      onClick={() => play(verb)}
    >
      {label}
    </button>
  );
  return (
    <>
      {moves.has("decline") && decision("insure", blackjack.insure({ amount: half }))}
      {moves.has("decline") && decision("decline", blackjack.decline())}
      {moves.has("stand") &&
        (["hit", "stand", "double", "split"] as const).map((verb) => decision(verb, blackjack[verb]()))}
      {moves.has("leave") && <Leaving {...{ view, play, seat }} />}
    </>
  );
}
