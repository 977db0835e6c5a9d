import type { Account } from "@tapete/sdk/protos/v1/accounts";
import { LobbyAdminService } from "@tapete/sdk/protos/v1/lobby_admin";
import { useLocation } from "preact-iso";
import { gameName } from "../../session/offers";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { player } from "../../words/console/people";
import { Filters } from "../parts/Filters";
import { at, Panel, Screen, tag } from "../parts/layout";
import { PlayerLink } from "../parts/links";
import { itemsOf } from "../parts/reading";
import { PagedTable } from "../parts/Table";
import { client } from "../session";

export function Players() {
  const { text = "" } = useLocation().query;
  return (
    <Screen title={menu.players()}>
      <PlayerSearch />
      <Panel title={text ? player.found() : player.newest()}>
        <PagedTable
          open={() => itemsOf(client.pages(LobbyAdminService.method.findPlayers, { text }), "players")}
          keys={[text]}
          empty={text ? player.noneFound({ text }) : player.none()}
          columns={[
            [
              shared.name(),
              ({ account }) => account && <PlayerLink id={account.playerId} name={account.displayName} />,
            ],
            [shared.id(), ({ account }) => <code>{account?.playerId}</code>],
            [player.account(), ({ account, deleted }) => account && standingOf(account, deleted)],
            [player.joined(), ({ account }) => account && at(account.createdMs)],
            [player.lastMatch(), ({ lastMatchMs }) => at(lastMatchMs)],
            [shared.game(), ({ lastGame }) => lastGame && gameName(lastGame)],
          ]}
        />
      </Panel>
    </Screen>
  );
}

export function PlayerSearch() {
  const text = { label: player.find(), type: "search", maxLength: 255 } as const;
  return <Filters path="/console/players" action={shared.search()} fields={{ text }} />;
}

export function standingOf({ linked, suspended }: Account, deleted: boolean) {
  if (deleted) return tag(player.deleted(), "bad");
  return suspended ? tag(player.suspended(), "bad") : linked ? player.linked() : player.guest();
}
