/** A tournament as a list shows it. */

import { type Tournament, TournamentKind, TournamentState } from "@tapete/sdk";
import { gameName } from "../../session/offers";
import { time } from "../../words";
import { common } from "../../words/common";
import { lobby } from "../../words/screens/lobby";
import { cups } from "../../words/screens/tournaments";
import { Coins } from "../lobby/Coins";
import { offerOf } from "../lobby/catalogue";
import { GameLine } from "../lobby/GameLine";
import { clockTime, useNow } from "../lobby/live";

const COUNTDOWN_MS = 3_600_000;

export const isArena = ({ terms }: Tournament) => terms?.kind === TournamentKind.ARENA;
export const kindOf = (tournament: Tournament) => (isArena(tournament) ? cups.arena() : cups.knockout());
export const endOf = ({ terms }: Tournament) => Number(terms?.startsMs ?? 0) + (terms?.seconds ?? 0) * 1000;

/** One that the operator has not named goes by its game's name, which the server gives in English. */
export function titleOf({ terms }: Tournament): string {
  const { name = "", game = "" } = terms ?? {};
  return name === offerOf(game)?.name ? gameName(game) : name;
}

export function TournamentLine({ tournament, isBrief }: { tournament: Tournament; isBrief?: boolean }) {
  const { id, terms, entrants, prizeCoins, entered } = tournament;
  if (!terms) return null;
  const prize = prizeCoins > 0 && <Coins amount={prizeCoins} />;
  return (
    <GameLine game={terms.game} title={titleOf(tournament)} href={`/tournaments/${id}`} end={prize}>
      {!isBrief && (
        <p>
          {gameName(terms.game)} · {kindOf(tournament)} · {lobby.players({ count: entrants })}
        </p>
      )}
      <When tournament={tournament} /> · {terms.entry ? common.coins({ count: terms.entry }) : cups.free()}{" "}
      {entered && <span class="lobby-tag">{cups.entered()}</span>}
    </GameLine>
  );
}

export function When({ tournament }: { tournament: Tournament }) {
  return <>{stage(tournament, useNow())}</>;
}

function stage(tournament: Tournament, now: number): string {
  const starts = Number(tournament.terms?.startsMs ?? 0);
  switch (tournament.state) {
    case TournamentState.OPEN:
      if (!starts) return cups.startsWhenFull();
      return starts - now < COUNTDOWN_MS
        ? cups.startsIn({ time: clockTime(starts - now) })
        : cups.startsAt({ time: time(starts) });
    case TournamentState.RUNNING:
      if (!isArena(tournament)) return cups.running();
      return now < endOf(tournament)
        ? cups.endsIn({ time: clockTime(endOf(tournament) - now) })
        : cups.lastMatches();
    case TournamentState.FINISHED:
      return cups.finished();
    default:
      return cups.calledOff();
  }
}
