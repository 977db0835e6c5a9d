/** What a seat has said, and the stones before it. */

import type { GameEvent } from "@tapete/sdk";
import { MusPhase, MusRound, type MusView, MusWord } from "@tapete/sdk/protos/games/v1/mus";
import { eventsNamed } from "../../board/game";
import { useTable } from "../../board/table-context";
import { mus } from "../../words/games/mus";
import { ROUND_CODES } from "./Rounds";

const SEATS = 4;
const AMARRACO = 5;

export function SeatNote({ view, events, seat }: { view: MusView; events: GameEvent[]; seat: number }) {
  const { words } = useTable();
  const said = saidBy(seat, view, events);
  // Who held pairs still matters to those who bet on Game.
  const hadPairs = view.rounds
    .slice(0, -1)
    .some(({ round, seats }) => round === MusRound.PAIRS && seats.includes(seat));
  return (
    <>
      <span class="mus-marks">
        {seat === (view.dealer + 1) % SEATS && <b>{mus.first()}</b>}
        {hadPairs && <span>{words.say("term.pairs")}</span>}
        <Stones seat={seat} score={view.scores[seat] ?? 0} />
      </span>
      <span key={said} class={`mus-said ${said ? "aloud" : ""}`}>
        {said}
      </span>
    </>
  );
}

/** As at a real table, one partner keeps the single stones, and the other those that are worth five. */
function Stones({ seat, score }: { seat: number; score: number }) {
  const keepsFives = seat >= SEATS / 2;
  const count = keepsFives ? Math.floor(score / AMARRACO) : score % AMARRACO;
  const label = (keepsFives ? mus.fives : mus.stones)({ count });
  if (!count) return null;
  return (
    <span class={`mus-stones ${keepsFives ? "fives" : ""}`} role="img" aria-label={label} title={label}>
      {Array.from({ length: count }, (_, index) => (
        <i key={index} data-piece={`stone-${seat}-${index}`} data-from="stock" />
      ))}
    </span>
  );
}

function saidBy(seat: number, view: MusView, events: GameEvent[]): string {
  const betting = view.rounds.at(-1);
  const placeOf = (each: number) => (each - view.dealer - 1 + SEATS) % SEATS;
  if (!betting) {
    const hasActed = placeOf(seat) < placeOf(view.turn);
    if (view.phase === MusPhase.MUS ? hasActed : !hasActed) return mus.mus();
    return hasActed || view.exchanges ? mus.wants({ count: view.discarded[seat] ?? 0 }) : "";
  }
  // These two close what they answer, so the view has already moved on.
  const word = eventsNamed(events, "MusSpoke").find((each) => each.seat === seat)?.word;
  if (word === MusWord.CUT) return mus.cut();
  if (word === MusWord.SEE) return mus.see();
  if (seat === betting.bettor) return betting.ordago ? mus.ordago() : mus.standing({ amount: betting.stake });
  if (betting.passed.includes(seat)) return betting.bettor === undefined ? mus.pass() : mus.refuse();
  if (betting.round !== MusRound.PAIRS && betting.round !== MusRound.GAME) return "";
  return mus.holds({ round: ROUND_CODES[betting.round] ?? "", holds: betting.seats.includes(seat) });
}
