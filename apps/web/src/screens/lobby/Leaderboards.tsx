/** A game's leaderboards, and the player's own place on each. */

import { type BoardOptions, leaderboard, rank } from "@tapete/sdk";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { go } from "../../session/navigation";
import { gameName } from "../../session/offers";
import { Loaded, useLoad } from "../../ui/Loaded";
import { LongList } from "../../ui/LongList";
import { number, time } from "../../words";
import { boards } from "../../words/screens/leaderboards";
import { lobby } from "../../words/screens/lobby";
import { NotFound } from "../NotFound";
import { families, offerOf } from "./catalogue";
import { Choice, GameSelect } from "./fields";
import { GameLine } from "./GameLine";
import { Ranking } from "./Ranking";

type Period = NonNullable<BoardOptions["period"]>;

export default function Leaderboards({ game, query }: { game?: string; query: { period?: string } }) {
  const offer = game ? offerOf(game) : families()[0]?.games[0];
  if (!offer) return <NotFound />;
  const periods: Period[] = offer.rated ? ["day", "week", "all", "rating"] : ["day", "week", "all"];
  const period = periods.find((each) => each === query.period) ?? "week";
  const show = (id: string, when: Period) => go(`/leaderboards/${id}?period=${when}`, { replace: true });
  return (
    <Page title={lobby.leaderboards()}>
      <div class="lobby-columns">
        <div class="stack">
          <GameSelect value={offer.id} onChange={(id) => show(id, period)} />
          <Choice
            label={boards.period()}
            hidesLabel
            among={periods}
            name={(each) => boards[each]()}
            value={period}
            onChange={(when) => show(offer.id, when)}
          />
          <OwnRank game={offer.id} period={period} />
        </div>
        <div class="panel stack">
          <LongList open={() => lines(offer.id, period)} keys={[offer.id, period]} empty={boards.empty()}>
            {(found) => (
              <Ranking
                headings={[valueName(period, found[0]?.byScore)]}
                lines={found.map(({ rank, playerId, value }) => ({
                  rank,
                  players: [playerId],
                  figures: [number(value)],
                }))}
              />
            )}
          </LongList>
        </div>
      </div>
    </Page>
  );
}

function OwnRank({ game, period }: { game: string; period: Period }) {
  const own = useLoad(() => rank(client, game, { period, around: 0 }), [game, period]);
  return (
    <Loaded from={own}>
      {({ rank, leaderboard: board }) => (
        <section class="panel stack">
          <GameLine
            game={game}
            title={rank ? boards.ownRank({ rank, players: board?.players ?? rank }) : boards.notOnIt()}
          >
            {board?.standings[0] &&
              `${valueName(period, board.byScore)}: ${number(board.standings[0].value)}`}
          </GameLine>
          <small class="muted">
            {period === "rating" ? boards.whenRated() : boards.whatCounts()}{" "}
            {board?.endsMs ? boards.ends({ time: time(board.endsMs) }) : ""}
          </small>
          {board?.rebuilding && <p role="status">{boards.rebuilding()}</p>}
          <a class="button" href={`/games/${game}`}>
            {boards.play({ game: gameName(game) })}
          </a>
        </section>
      )}
    </Loaded>
  );
}

function valueName(period: Period, byScore = false): string {
  return period === "rating" ? boards.rating() : byScore ? boards.bestScore() : boards.wins();
}

async function* lines(game: string, period: Period) {
  let pageToken = "";
  do {
    const { leaderboard: board, nextPageToken } = await leaderboard(client, game, { period, pageToken });
    yield* board?.standings.map((line) => ({ ...line, byScore: board.byScore })) ?? [];
    pageToken = nextPageToken;
  } while (pageToken);
}
