import type { PublicTable } from "@tapete/sdk/protos/v1/lobby";
import { gameName } from "../../session/offers";
import { nameOf } from "../../ui/PlayerName";
import { list } from "../../words";
import { watching } from "../../words/screens/watching";
import { stakeName } from "./catalogue";
import { GameLine } from "./GameLine";

const MOST_NAMED = 4;

/** Tables in play, each a link by which to watch it. */
export function TableLines({ tables }: { tables: PublicTable[] }) {
  return (
    <div class="lobby-cards">
      {tables.map(({ tableId, game, stake, playerIds, tournamentId }) => {
        const count = playerIds.length - MOST_NAMED;
        const names = playerIds.slice(0, MOST_NAMED).map(nameOf);
        const title = `${gameName(game)} · ${tournamentId ? watching.tournament() : stakeName(stake)}`;
        return (
          <GameLine key={tableId} game={game} title={title} href={`/table/${tableId}`}>
            {list(count > 0 ? [...names, watching.more({ count })] : names)}
          </GameLine>
        );
      })}
    </div>
  );
}
