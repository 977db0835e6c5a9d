/** Under the games: the largest jackpots, the next tournaments, and the ways to other tables. */

import { tournaments, watchPools } from "@tapete/sdk";
import type { Pool } from "@tapete/sdk/protos/v1/jackpot";
import { client } from "../../../session/client";
import { gameName } from "../../../session/offers";
import { Icon } from "../../../ui/Icon";
import { Loaded } from "../../../ui/Loaded";
import { lobby } from "../../../words/screens/lobby";
import { TournamentLine } from "../../tournaments/TournamentLine";
import { Coins } from "../Coins";
import { offerOf, stakeName } from "../catalogue";
import { GameLine } from "../GameLine";
import { collect, useFollowed, usePolled } from "../live";

const MOST_SHOWN = 3;
const TOURNAMENTS_POLL_MS = 15_000;

export function Highlights() {
  const jackpots = useFollowed(async function* (stop) {
    for await (const pools of watchPools(client, { allSeats: true }, stop)) yield largest(pools);
  }, []);
  const coming = usePolled(() => collect(tournaments(client), MOST_SHOWN), [], TOURNAMENTS_POLL_MS);
  return (
    <div class="home-highlights">
      <section class="panel" aria-label={lobby.jackpots()}>
        <h2>{lobby.jackpots()}</h2>
        <Loaded from={jackpots} empty={lobby.noJackpots()}>
          {(pools) =>
            pools.map(({ game, stake, amount }) => (
              <GameLine
                key={game}
                game={game}
                title={gameName(game)}
                href={`/games/${game}`}
                end={<Coins amount={amount} />}
              >
                {stakeName(stake)}
              </GameLine>
            ))
          }
        </Loaded>
      </section>
      <section class="panel" aria-label={lobby.tournaments()}>
        <header>
          <h2>{lobby.tournaments()}</h2>
          <a href="/tournaments">{lobby.seeAll()}</a>
        </header>
        <Loaded from={coming} empty={lobby.noTournaments()}>
          {(found) => found.map((each) => <TournamentLine key={each.id} tournament={each} isBrief />)}
        </Loaded>
      </section>
      <section class="panel home-ways">
        <h2>{lobby.withOthers()}</h2>
        <a class="button" href="/join">
          <Icon name="plus" />
          {lobby.joinByCode()}
        </a>
        <a class="button" href="/watch">
          <Icon name="person" />
          {lobby.watch()}
        </a>
        <a class="button" href="/leaderboards">
          <Icon name="crown" />
          {lobby.leaderboards()}
        </a>
      </section>
    </div>
  );
}

/** One for a game at most. */
function largest(pools: Pool[]): Pool[] {
  return pools
    .filter(({ game, stake, amount }) => amount && offerOf(game)?.stakes.includes(stake))
    .sort((one, other) => Number(other.amount - one.amount))
    .filter((pool, _, all) => all.find(({ game }) => game === pool.game) === pool)
    .slice(0, MOST_SHOWN);
}
