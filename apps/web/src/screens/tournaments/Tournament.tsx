/** A tournament's page, which follows it as it goes. */

import "./tournaments.css";
import { publicTables, type Tournament, TournamentState, watchTournament } from "@tapete/sdk";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { Loaded } from "../../ui/Loaded";
import { cup } from "../../words/screens/tournament-page";
import { cups } from "../../words/screens/tournaments";
import { collect, useFollowed, usePolled } from "../lobby/live";
import { TableLines } from "../lobby/TableLines";
import { Bracket } from "./Bracket";
import { OwnPart } from "./OwnPart";
import { Standings } from "./Standings";
import { Heading, Prizes, Terms } from "./Terms";
import { isArena, titleOf } from "./TournamentLine";

/** The server lists tables by game and not by tournament, so only its newest are searched. */
const MOST_SEARCHED = 100;
const MOST_TABLES = 6;
const TABLES_POLL_MS = 5000;

export default function TournamentPage({ id }: { id: string }) {
  const followed = useFollowed((stop) => watchTournament(client, id, stop), [id]);
  const tournament = followed.value?.tournament;
  const isOpen = tournament?.state === TournamentState.OPEN;
  return (
    <Page title={tournament ? titleOf(tournament) : cups.tournament()}>
      <Loaded from={followed}>
        {(view) =>
          tournament && (
            <>
              <section class="panel lobby-columns tournament-head">
                <Heading tournament={tournament} />
                <div class="stack">
                  <OwnPart view={view} tournament={tournament} />
                </div>
              </section>
              {view.bracket.length > 0 && <Bracket view={view} tournament={tournament} />}
              <div class="lobby-columns">
                {!isOpen && <Standings view={view} tournament={tournament} />}
                <div class="stack">
                  {tournament.state !== TournamentState.CALLED_OFF && <Prizes tournament={tournament} />}
                  <Terms tournament={tournament} />
                </div>
                {isOpen && <Standings view={view} tournament={tournament} />}
              </div>
              {isArena(tournament) && tournament.state === TournamentState.RUNNING && (
                <Tables tournament={tournament} />
              )}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

function Tables({ tournament: { id, terms } }: { tournament: Tournament }) {
  const newest = usePolled(
    () => collect(publicTables(client, terms?.game), MOST_SEARCHED),
    [id],
    TABLES_POLL_MS,
  );
  const tables = newest.value?.filter(({ tournamentId }) => tournamentId === id) ?? [];
  if (!tables.length) return null;
  return (
    <section class="stack" aria-label={cup.tables()}>
      <h2>{cup.tables()}</h2>
      <TableLines tables={tables.slice(0, MOST_TABLES)} />
    </section>
  );
}
