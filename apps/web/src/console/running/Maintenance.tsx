import { LobbyAdminService } from "@tapete/sdk/protos/v1/lobby_admin";
import { Loading } from "../../ui/Loaded";
import { number } from "../../words";
import { menu, overview } from "../../words/console/frame";
import { maintenance } from "../../words/console/running";
import { Change } from "../parts/Change";
import { Facts, Panel, Screen } from "../parts/layout";
import { client } from "../session";
import { status } from "../status";

export function Maintenance() {
  const now = status.value;
  const way = now?.maintenance ? "end" : "begin";
  const switching = (
    <Change
      label={maintenance[way]()}
      says={maintenance[`${way}Says`]()}
      tone={way === "end" ? "primary" : "grave"}
      make={({ why }) => client.call(LobbyAdminService.method.setMaintenance, { on: way === "begin", why })}
    />
  );
  return (
    <Screen title={menu.maintenance()} about={maintenance.about()}>
      {now ? (
        <Panel title={now.maintenance ? maintenance.on() : maintenance.off()} actions={switching}>
          <Facts
            isLarge
            facts={[
              [overview.liveMatches(), number(now.liveMatches)],
              [overview.waiting(), number(now.waitingTickets)],
            ]}
          />
        </Panel>
      ) : (
        <Loading />
      )}
    </Screen>
  );
}
