/** The terms that each game is offered on, and pausing it. */

import { type GameOffer, pauseGame, resumeGame } from "@tapete/sdk";
import { offers } from "../../session/offers";
import { Loaded } from "../../ui/Loaded";
import { number } from "../../words";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { games } from "../../words/console/running";
import { settingNames } from "../../words/console/settings";
import { Change } from "../parts/Change";
import { percent } from "../parts/formats";
import { Panel, Screen, tag } from "../parts/layout";
import { gameChoices } from "../parts/links";
import { useRead } from "../parts/reading";
import { Table } from "../parts/Table";
import { client } from "../session";
import { status } from "../status";
import { readSettings } from "./live-settings";

interface Row {
  id: string;
  name: string;
  offer?: GameOffer;
  isPaused?: boolean;
}

export function Games() {
  // Only the settings name the games that are not offered.
  const found = useRead(async () => (await readSettings()).map(({ game }) => game).filter(Boolean));
  const rowOf = ([id, name]: [string, string]): Row => ({
    id,
    name,
    offer: offers.value.find((each) => each.id === id),
    isPaused: status.value?.pausedGames.includes(id),
  });
  return (
    <Screen title={menu.games()} about={games.about()}>
      <Panel>
        <Loaded from={found}>
          {(ids) => (
            <Table
              rows={gameChoices(ids).map(rowOf)}
              columns={[
                [shared.game(), ({ id, name }) => <a href={`/console/settings?game=${id}`}>{name}</a>],
                [shared.state(), stateOf],
                [settingNames.stakes(), ({ offer }) => offer?.stakes.map(number).join(" · ")],
                [shared.rake(), ({ offer }) => offer && percent(offer.rake), "figure"],
                [settingNames.share(), ({ offer }) => offer && percent(offer.jackpotShare), "figure"],
                [shared.actions(), (row) => row.offer && <Pausing {...row} />, "actions"],
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Screen>
  );
}

function stateOf({ offer, isPaused }: Row) {
  if (!offer) return tag(games.notOffered());
  return isPaused ? tag(games.paused(), "bad") : games.offered();
}

function Pausing({ id, name, isPaused }: Row) {
  const way = isPaused ? "resume" : "pause";
  const make = isPaused ? resumeGame : pauseGame;
  return (
    <Change
      label={games[way]()}
      subject={name}
      says={games[`${way}Says`]()}
      make={({ why }) => make(client, id, why)}
    />
  );
}
