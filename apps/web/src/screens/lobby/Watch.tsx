/** The public matches in play, which anyone may watch. */

import { publicTables } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { go } from "../../session/navigation";
import { LongList } from "../../ui/LongList";
import { lobby } from "../../words/screens/lobby";
import { watching } from "../../words/screens/watching";
import { offerOf } from "./catalogue";
import { GameSelect } from "./fields";
import { TableLines } from "./TableLines";

export default function Watch({ query }: { query: { game?: string } }) {
  const game = offerOf(query.game ?? "")?.id ?? "";
  const [refreshes, setRefreshes] = useState(0);
  const show = (id: string) => go(id ? `/watch?game=${id}` : "/watch", { replace: true });
  return (
    <Page title={lobby.watch()}>
      <div class="row">
        <GameSelect none={lobby.allGames()} value={game} onChange={show} />
        <button type="button" class="button" onClick={() => setRefreshes(refreshes + 1)}>
          {watching.refresh()}
        </button>
      </div>
      <LongList open={() => publicTables(client, game)} keys={[game, refreshes]} empty={watching.empty()}>
        {(tables) => <TableLines tables={tables} />}
      </LongList>
    </Page>
  );
}
