/** Players who keep sitting together, and the coins that pass between them. */

import { FigureService, type PairMatch } from "@tapete/sdk/protos/v1/figures";
import { number } from "../../words";
import { menu } from "../../words/console/frame";
import { cheating, player } from "../../words/console/people";
import { ENDED_COLUMNS } from "../matches/Matches";
import { percent } from "../parts/formats";
import { at, Facts, gain, Panel, Screen } from "../parts/layout";
import { nameOr, names, PlayerLink } from "../parts/links";
import { itemsOf } from "../parts/reading";
import { type Column, PagedTable } from "../parts/Table";
import { client } from "../session";

const { method } = FigureService;

export function Pairs() {
  return (
    <Screen title={menu.pairs()} about={cheating.aboutPairs()}>
      <Panel>
        <PairList />
      </Panel>
    </Screen>
  );
}

export function PairList({ playerId, atFirst }: { playerId?: string; atFirst?: number }) {
  return (
    <PagedTable
      open={() => itemsOf(client.pages(method.listPairs, { playerId }), "pairs")}
      keys={[playerId]}
      atFirst={atFirst}
      empty={playerId ? cheating.noOwnPairs() : cheating.noPairs()}
      columns={[
        [cheating.giver(), ({ giverId, giverName }) => <PlayerLink id={giverId} name={giverName} />],
        [cheating.taker(), ({ takerId, takerName }) => <PlayerLink id={takerId} name={takerName} />],
        [
          cheating.together(),
          ({ giverId, takerId, matches }) => (
            <a href={`/console/pairs/${giverId}/${takerId}`}>{cheating.matches({ count: matches })}</a>
          ),
        ],
        [cheating.inPrivate(), ({ privateMatches }) => number(privateMatches), "figure"],
        [cheating.given(), ({ given }) => number(given), "figure"],
        [cheating.givenBack(), ({ givenBack }) => number(givenBack), "figure"],
        [
          cheating.oneWay(),
          ({ given, givenBack }) => percent(100 * Number((100n * given) / (given + givenBack || 1n))),
          "figure",
        ],
        [player.lastMatch(), ({ lastMs }) => at(lastMs), "figure"],
      ]}
    />
  );
}

export function Pair({ giver, taker }: { giver: string; taker: string }) {
  const [from = "", to = ""] = [giver, taker].map((id) => nameOr(names.get(id), id));
  const ofMatch = ENDED_COLUMNS.map(
    ([heading, cell, kind]): Column<PairMatch> => [heading, ({ match }) => match && cell(match), kind],
  );
  return (
    <Screen title={cheating.pair({ from, to })} about={cheating.aboutPair({ from, to })}>
      <Facts
        facts={[
          [cheating.giver(), <PlayerLink key="giver" id={giver} />],
          [cheating.taker(), <PlayerLink key="taker" id={taker} />],
        ]}
      />
      <Panel>
        <PagedTable
          open={() =>
            itemsOf(client.pages(method.listPairMatches, { giverId: giver, takerId: taker }), "matches")
          }
          keys={[giver, taker]}
          empty={cheating.neverTogether()}
          columns={[...ofMatch, [cheating.given(), ({ given }) => gain(given), "figure"]]}
        />
      </Panel>
    </Screen>
  );
}
