/** A knockout's matches as a tree, with the final on the right. */

import { type BracketMatch, BracketState, bracket, type Tournament, type TournamentView } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { CallButton } from "../../ui/CallButton";
import { Icon } from "../../ui/Icon";
import { cup } from "../../words/screens/tournament-page";
import { range } from "../lobby/fields";
import { isAmong, Names } from "../lobby/Ranking";

export function Bracket({ view, tournament }: { view: TournamentView; tournament: Tournament }) {
  const [fetched, setFetched] = useState<BracketMatch[]>([]);
  const firstLive = view.bracket[0]?.round ?? 1;
  const matches = [...fetched.filter(({ round }) => round < firstLive), ...view.bracket];
  const first = matches[0]?.round ?? 1;
  const sides = tournament.inPairs ? 2 : (tournament.terms?.seats ?? 2);

  const tree = (round: number, index: number) => {
    const match = matches.find((each) => each.round === round && each.index === index);
    const feeders = round > first ? range(index * sides, (index + 1) * sides - 1) : [];
    return (
      match && (
        <li key={index}>
          {feeders.length > 0 && <ol>{feeders.map((feeder) => tree(round - 1, feeder))}</ol>}
          <Match match={match} sides={sides} name={roundName(round, view.rounds)} />
        </li>
      )
    );
  };

  return (
    <section class="panel stack">
      <h2>{cup.bracket()}</h2>
      {first > 1 && (
        <CallButton call={() => bracket(client, tournament.id).then(setFetched)}>
          {cup.earlierRounds()}
        </CallButton>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section class="bracket" tabIndex={0} aria-label={cup.bracket()}>
        <div class="bracket-rounds" aria-hidden="true">
          {range(first, view.rounds).map((round) => (
            <span key={round}>{roundName(round, view.rounds)}</span>
          ))}
        </div>
        <ol>{tree(view.rounds, 0)}</ol>
      </section>
    </section>
  );
}

const roundName = (round: number, rounds: number) => cup.round({ round, left: rounds - round });

function Match({ match, sides, name }: { match: BracketMatch; sides: number; name: string }) {
  const { state, tableId } = match;
  const isOwn = match.sides.some(({ playerIds }) => isAmong(playerIds));
  const isDecided = state === BracketState.DECIDED;
  return (
    <article class={`bracket-match ${isOwn ? "is-own" : ""}`} aria-label={name}>
      {match.sides.map(({ playerIds, won, forfeited }) => (
        <p key={playerIds.join()} class={won ? "has-won" : isDecided ? "muted" : ""}>
          <Names players={playerIds} />
          {forfeited && <small>{cup.forfeited()}</small>}
          {won && (
            <span role="img" aria-label={cup.wentOn()}>
              <Icon name="crown" />
            </span>
          )}
        </p>
      ))}
      {state === BracketState.UNSPECIFIED &&
        range(match.sides.length, sides - 1).map((side) => (
          <p key={side} class="muted">
            {cup.undecided()}
          </p>
        ))}
      {isDecided && match.sides.length < 2 && <p class="muted">{cup.bye()}</p>}
      {state === BracketState.CALLED && <p class="bracket-state">{cup.beingCalled()}</p>}
      {state === BracketState.PLAYING && tableId && (
        <a class="bracket-state lobby-pulse" href={`/table/${tableId}`}>
          {cup.watch()}
        </a>
      )}
    </article>
  );
}
