/** The wait for a tournament's seat, with its standings to look at meanwhile. */

import { watchTournament } from "@tapete/sdk";
import { client } from "../../session/client";
import { go } from "../../session/navigation";
import { Loaded } from "../../ui/Loaded";
import { cup } from "../../words/screens/tournament-page";
import { useFollowed } from "../lobby/live";
import { Standings } from "./Standings";
import { rest } from "./seating";
import { Heading } from "./Terms";
import { isArena } from "./TournamentLine";

export function NextMatch({ id, cancel }: { id: string; cancel(): void }) {
  const followed = useFollowed((stop) => watchTournament(client, id, stop), [id]);
  const tournament = followed.value?.tournament;
  const stop = () => {
    rest(id);
    cancel();
    go(`/tournaments/${id}`, { replace: true });
  };
  return (
    <div class="lobby-columns">
      <section class="panel stack">
        {tournament && <Heading tournament={tournament} />}
        <h2 class="lobby-pulse">{cup.seeking()}</h2>
        {tournament && !isArena(tournament) && <p class="muted">{cup.forfeits()}</p>}
        <button type="button" class="button" onClick={stop}>
          {cup.stop()}
        </button>
      </section>
      <Loaded from={followed}>
        {(view) => tournament && <Standings view={view} tournament={tournament} />}
      </Loaded>
    </div>
  );
}
