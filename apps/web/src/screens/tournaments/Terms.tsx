/** What a tournament is, what it costs and what it pays. */

import { type Tournament, TournamentState } from "@tapete/sdk";
import { gameName } from "../../session/offers";
import { number } from "../../words";
import { common } from "../../words/common";
import { cup } from "../../words/screens/tournament-page";
import { cups } from "../../words/screens/tournaments";
import { ChangedOptions } from "../lobby/ChangedOptions";
import { Coins } from "../lobby/Coins";
import { GameLine } from "../lobby/GameLine";
import { isArena, kindOf, When } from "./TournamentLine";

const BASIS_POINTS = 10_000n;
/** The room that a tournament has when its operator sets none. */
const NO_LIMIT = 2048;

interface Props {
  tournament: Tournament;
}

export function takesEntries(tournament: Tournament): boolean {
  const { state } = tournament;
  return state === TournamentState.OPEN || (state === TournamentState.RUNNING && isArena(tournament));
}

export function Heading({ tournament }: Props) {
  const game = tournament.terms?.game ?? "";
  return (
    <GameLine game={game} title={`${gameName(game)} · ${kindOf(tournament)}`}>
      <When tournament={tournament} />
    </GameLine>
  );
}

export function Terms({ tournament }: Props) {
  const { terms, inPairs, entrants, state } = tournament;
  if (!terms) return null;
  const { seats, entry, mostEntrants: most, fewestEntrants: fewest } = terms;
  return (
    <section class="panel stack" aria-label={cup.terms()}>
      <h2>{cup.terms()}</h2>
      <dl class="lobby-list">
        <div class="lobby-spread">
          <dt>{cups.entry()}</dt>
          <dd>{entry ? common.coins({ count: entry }) : cups.free()}</dd>
        </div>
        <div class="lobby-spread">
          <dt>{cups.entrants()}</dt>
          <dd>{most < NO_LIMIT ? cups.entrantCount({ count: entrants, most }) : number(entrants)}</dd>
        </div>
      </dl>
      <p class="muted">
        {isArena(tournament)
          ? cup.arenaRule({ seats, minutes: Math.round(terms.seconds / 6) / 10 })
          : cup.knockoutRule({ seats, inPairs, seconds: terms.callSeconds })}{" "}
        {state === TournamentState.OPEN && terms.startsMs > 0 && fewest > 0 && cup.fewest({ count: fewest })}{" "}
        {terms.linkedOnly && cup.linkedOnly()}
      </p>
      <ChangedOptions game={terms.game} options={terms.options} />
    </section>
  );
}

/** Once it has finished, the standings have what each player won. */
export function Prizes({ tournament }: Props) {
  const { terms, prizeCoins, inPairs, state } = tournament;
  if (!terms || !(prizeCoins || terms.entry) || state === TournamentState.FINISHED) return null;
  return (
    <section class="panel stack" aria-label={cups.prizes()}>
      <h2>{cups.prizes()}</h2>
      <ol class="lobby-list">
        {terms.prizes.map((share, index) => (
          <li key={index} class="lobby-spread">
            <span>
              {cup.place({ place: index + 1 })} <span class="muted">· {number(share / 100)}%</span>
            </span>
            <Coins amount={(prizeCoins * BigInt(share)) / BASIS_POINTS} />
          </li>
        ))}
      </ol>
      <small class="muted">
        {terms.entry > 0 && takesEntries(tournament) && cup.growing({ percent: (terms.rake ?? 0) / 100 })}{" "}
        {inPairs && !isArena(tournament) && cup.pairsSplit()}
      </small>
    </section>
  );
}
