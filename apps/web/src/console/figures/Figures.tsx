/** The totals of a range of days, over all games or of one. */

import { FigureService, type GetFiguresResponse } from "@tapete/sdk/protos/v1/figures";
import { useLocation } from "preact-iso";
import { gameName } from "../../session/offers";
import { Loaded } from "../../ui/Loaded";
import { number } from "../../words";
import { figures } from "../../words/console/figures";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { Filters } from "../parts/Filters";
import { dayName, daysAgo } from "../parts/formats";
import { Panel, Screen } from "../parts/layout";
import { gameChoices } from "../parts/links";
import { useRead } from "../parts/reading";
import { type Column, Table } from "../parts/Table";
import { client } from "../session";
import { Chart } from "./Chart";
import { CsvButton } from "./csv";
import { DAY_MEASURES, type Day, daysOfGame, GAME_MEASURES, type Measure, summary } from "./measures";
import { Winners } from "./Winners";

const USUAL_DAYS = 30;
const SPANS = [7, USUAL_DAYS, 90, 365];
/** Most games have none of these, and then have no chart of them. */
const RARE: Measure[] = ["forfeits", "toPools", "owedToPools"];

export function Figures() {
  const { query } = useLocation();
  const { from = daysAgo(USUAL_DAYS - 1), to = daysAgo(0), game = "" } = query;
  const found = useRead(
    () => client.call(FigureService.method.getFigures, { firstDay: from, lastDay: to }),
    [from, to],
  );
  const urlWith = (changed: Record<string, string>) =>
    `/console/figures?${new URLSearchParams({ ...query, ...changed })}`;
  const games = [...gameChoices().map(([id]) => id), ...(found.value?.games.map((each) => each.game) ?? [])];
  return (
    <Screen title={menu.figures()}>
      <Filters
        action={shared.show()}
        fields={{
          game: { label: shared.game(), choices: [["", shared.allGames()], ...gameChoices(games)] },
          from: { label: shared.firstDay(), type: "date", initial: from },
          to: { label: shared.lastDay(), type: "date", initial: to },
        }}
      >
        <div class="row spans">
          {SPANS.map((count) => (
            <a key={count} href={urlWith({ from: daysAgo(count - 1), to: daysAgo(0) })}>
              {shared.days({ count })}
            </a>
          ))}
        </div>
      </Filters>
      <Loaded from={found}>
        {(all) => {
          const days: Day[] = game ? daysOfGame(game, all.days, all.games) : all.days;
          const measures = game ? GAME_MEASURES : DAY_MEASURES;
          const file = [game || "days", from, to].join("_");
          return (
            <>
              {all.catchingUp && <p class="callout">{figures.catchingUp()}</p>}
              <div class="charts">
                {measures
                  .filter((each) => !(game && RARE.includes(each)) || days.some((day) => day[each]))
                  .map((measure) => (
                    <Chart key={measure} days={days} measure={measure} />
                  ))}
              </div>
              {!game && <ByGame all={all} file={`games_${from}_${to}`} urlOf={(game) => urlWith({ game })} />}
              <Winners game={game} lastDay={days.at(-1)?.day ?? to} />
              <Panel
                title={figures.byDay()}
                about={game ? figures.aboutGame() : figures.aboutDays()}
                actions={<CsvButton name={file} rows={days} fields={["day", ...measures]} />}
              >
                <Table
                  rows={days.toReversed()}
                  columns={[
                    [figures.day(), ({ day }) => dayName(day)],
                    ...measures.map((each) => column(each, (day: Day) => day[each] ?? 0n)),
                  ]}
                />
              </Panel>
            </>
          );
        }}
      </Loaded>
    </Screen>
  );
}

function column<Row>(measure: Measure, valueIn: (row: Row) => bigint): Column<Row> {
  return [figures[measure](), (row) => number(valueIn(row)), "figure"];
}

function ByGame({
  all,
  file,
  urlOf,
}: {
  all: GetFiguresResponse;
  file: string;
  urlOf(game: string): string;
}) {
  const rows = [...new Set(all.games.map(({ game }) => game))].map((game) => {
    const days = daysOfGame(game, all.days, all.games);
    return { game, total: (measure: Measure) => summary(days, measure).value };
  });
  type Row = (typeof rows)[number];
  rows.sort((one, other) =>
    Number(other.total("stakes") - one.total("stakes") || other.total("matches") - one.total("matches")),
  );
  return (
    <Panel
      title={figures.byGame()}
      about={figures.aboutGames()}
      actions={<CsvButton name={file} rows={all.games} fields={["day", "game", ...GAME_MEASURES]} />}
    >
      <Table
        rows={rows}
        empty={figures.noPlay()}
        columns={[
          [shared.game(), ({ game }) => <a href={urlOf(game)}>{gameName(game)}</a>],
          ...GAME_MEASURES.map((each) => column(each, ({ total }: Row) => total(each))),
        ]}
      />
    </Panel>
  );
}
