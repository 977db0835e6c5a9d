import { matches } from "@tapete/sdk";
import type { PlayedMatch } from "@tapete/sdk/protos/v1/records";
import { outcomeOf } from "../../screens/history/outcome";
import { gameName } from "../../session/offers";
import { number } from "../../words";
import { match } from "../../words/console/matches";
import { shared } from "../../words/console/parts";
import { player } from "../../words/console/people";
import { history } from "../../words/history";
import { at, gain } from "../parts/layout";
import { matchLink, PlayerLinks } from "../parts/links";
import { PagedTable } from "../parts/Table";
import { client } from "../session";

export function PlayedMatches({ id, atFirst }: { id: string; atFirst: number }) {
  return (
    <PagedTable
      open={() => matches(client, id)}
      keys={[id]}
      atFirst={atFirst}
      empty={player.noMatches()}
      columns={[
        [match.ended(), ({ endedMs }) => at(endedMs)],
        [shared.match(), ({ tableId, game }) => matchLink(tableId, gameName(game))],
        [
          player.with(),
          ({ playerIds }) => <PlayerLinks ids={playerIds.filter((each) => each !== id)} />,
          "prose",
        ],
        [match.result(), outcomeOf],
        [shared.stake(), ({ staked }) => number(staked), "figure"],
        [shared.net(), netOf, "figure"],
      ]}
    />
  );
}

function netOf({ stake, settled, paid, forfeit, jackpot, staked }: PlayedMatch) {
  return stake && !settled ? history.unpaid() : gain(paid + forfeit + jackpot - staked);
}
