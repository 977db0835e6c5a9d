import { JackpotService, type Pool } from "@tapete/sdk/protos/v1/jackpot";
import { useLocation } from "preact-iso";
import { gameName } from "../../session/offers";
import { Loaded } from "../../ui/Loaded";
import { number } from "../../words";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { pools } from "../../words/console/running";
import { Change } from "../parts/Change";
import { Filters } from "../parts/Filters";
import { coins } from "../parts/fields";
import { Panel, Screen } from "../parts/layout";
import { gameChoices } from "../parts/links";
import { useRead } from "../parts/reading";
import { Table } from "../parts/Table";
import { client } from "../session";

const { method } = JackpotService;

export function Pools() {
  const { game } = useLocation().query;
  const found = useRead(() => client.call(method.listPools, { allSeats: true }));
  const games = gameChoices(found.value?.pools.map((each) => each.game));
  return (
    <Screen title={menu.pools()} about={pools.about()}>
      <Filters fields={{ game: { label: shared.game(), choices: [["", shared.allGames()], ...games] } }} />
      <Panel>
        <Loaded from={found}>
          {({ pools: all }) => (
            <Table
              rows={all
                .filter((each) => !game || each.game === game)
                .sort((one, other) => Number(other.amount - one.amount))}
              empty={pools.none()}
              columns={[
                [shared.game(), (each) => gameName(each.game)],
                [shared.stake(), ({ stake }) => number(stake), "figure"],
                [shared.seats(), ({ seats }) => seats || pools.anySeats(), "figure"],
                [pools.amount(), ({ amount }) => <b>{number(amount)}</b>, "figure"],
                [pools.reserve(), ({ reserve }) => number(reserve), "figure"],
                [pools.start(), ({ start }) => number(start), "figure"],
                [pools.ceiling(), ({ ceiling }) => number(ceiling), "figure"],
                [shared.actions(), (pool) => <SetPool pool={pool} />, "actions"],
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Screen>
  );
}

function SetPool({ pool }: { pool: Pool }) {
  const { game, stake, seats } = pool;
  return (
    <Change
      label={shared.change()}
      subject={pools.named({ game: gameName(game), stake, seats })}
      says={pools.setSays()}
      fields={{
        start: coins(pools.start(), { initial: String(pool.start) }),
        ceiling: coins(pools.ceiling(), { initial: String(pool.ceiling) }),
      }}
      make={({ start, ceiling, why }) =>
        client.call(method.setPool, { game, stake, seats, start, ceiling, why })
      }
    />
  );
}
