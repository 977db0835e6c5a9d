import {
  standings,
  type Tournament,
  type TournamentStanding,
  TournamentState,
  type TournamentView,
} from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { CallButton } from "../../ui/CallButton";
import { number } from "../../words";
import { common } from "../../words/common";
import { cup } from "../../words/screens/tournament-page";
import { cups } from "../../words/screens/tournaments";
import { isAmong, Ranking } from "../lobby/Ranking";
import { isArena } from "./TournamentLine";

const AT_FIRST = 10;
const MORE = 40;

/** The top, with the player's own line. Past the first 50, which are live, lines are as they were when asked for. */
export function Standings({ view, tournament }: { view: TournamentView; tournament: Tournament }) {
  const [shown, setShown] = useState(AT_FIRST);
  const [fetched, setFetched] = useState<TournamentStanding[]>([]);
  const { id, state } = tournament;
  const hasBegun = state === TournamentState.RUNNING || state === TournamentState.FINISHED;
  const title = hasBegun ? cup.standings() : cups.entrants();

  const columns: [string, (line: TournamentStanding) => string][] = [];
  if (hasBegun)
    columns.push([isArena(tournament) ? cup.points() : cup.reached(), ({ points }) => number(points)]);
  if (state === TournamentState.FINISHED && tournament.prizeCoins) {
    columns.push([cup.prize(), ({ prize }) => (prize ? number(prize) : "–")]);
  } else if (hasBegun && isArena(tournament)) columns.push([cup.played(), ({ played }) => number(played)]);

  const isLive = new Set(view.standings.flatMap(({ playerIds }) => playerIds));
  const known = [...view.standings, ...fetched.filter(({ playerIds: [first = ""] }) => !isLive.has(first))];
  const lines = known.slice(0, shown);
  const own = view.own?.standing;
  if (own && !lines.some(({ playerIds }) => isAmong(playerIds))) lines.push(own);
  const showMore = async () => {
    if (isLive.size < tournament.entrants) setFetched(await standings(client, id));
    setShown(shown + MORE);
  };

  return (
    <section class="panel stack" aria-label={title}>
      <h2>{title}</h2>
      {lines.length ? (
        <Ranking
          headings={columns.map(([heading]) => heading)}
          lines={lines.map((line) => ({
            rank: hasBegun ? line.rank : 0,
            players: line.playerIds,
            note: line.out && state === TournamentState.RUNNING ? cup.knockedOut() : undefined,
            figures: columns.map(([, figure]) => figure(line)),
          }))}
        />
      ) : (
        <p class="muted">{cup.nobody()}</p>
      )}
      {known.length > shown && <CallButton call={showMore}>{common.showMore()}</CallButton>}
    </section>
  );
}
