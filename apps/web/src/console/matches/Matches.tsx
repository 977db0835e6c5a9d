import { EndKind, type MatchEnded } from "@tapete/sdk/protos/v1/events";
import { RecordService } from "@tapete/sdk/protos/v1/records";
import { TableService } from "@tapete/sdk/protos/v1/table";
import { useEffect } from "preact/hooks";
import { useLocation } from "preact-iso";
import { go } from "../../session/navigation";
import { gameName } from "../../session/offers";
import { number } from "../../words";
import { menu } from "../../words/console/frame";
import { match } from "../../words/console/matches";
import { shared } from "../../words/console/parts";
import { Filters } from "../parts/Filters";
import { at, Panel, Screen, tag } from "../parts/layout";
import { matchLink, PlayerLinks } from "../parts/links";
import { itemsOf } from "../parts/reading";
import { type Column, PagedTable } from "../parts/Table";
import { client } from "../session";

export function Matches() {
  // A player may send the whole address of their table or replay.
  const wanted = useLocation()
    .query.id?.replace(/[?#].*/, "")
    .match(/[\w-]+/g)
    ?.at(-1);
  useEffect(() => {
    if (wanted) go(`/console/matches/${wanted}`, { replace: true });
  }, [wanted]);
  return (
    <Screen title={menu.matches()}>
      <Filters action={match.open()} fields={{ id: { label: match.find(), type: "search" } }} />
      <Panel title={match.live()}>
        <PagedTable
          open={() => itemsOf(client.pages(TableService.method.listLiveTables, {}), "tables")}
          atFirst={8}
          empty={match.noneLive()}
          columns={[
            [match.began(), ({ openedMs }) => at(openedMs)],
            [shared.match(), ({ tableId, game }) => matchLink(tableId, gameName(game))],
            [shared.id(), ({ tableId }) => <code>{tableId}</code>, "prose"],
          ]}
        />
      </Panel>
      <Panel title={match.over()}>
        <PagedTable
          open={() => itemsOf(client.pages(RecordService.method.listEndedMatches, {}), "matches")}
          empty={match.noneOver()}
          columns={ENDED_COLUMNS}
        />
      </Panel>
    </Screen>
  );
}

const playersOf = (seats: MatchEnded["seats"]) =>
  seats.length > 0 && <PlayerLinks ids={seats.map(({ playerId }) => playerId)} />;

/** A seat that has left can still come first, but its prize goes to those who stayed. */
function winnersOf({ kind, seats }: MatchEnded) {
  if (kind !== EndKind.FINISHED) return tag(match.voided());
  const winners = seats.filter(({ winner }) => winner);
  return [playersOf(winners), " ", seats.some(({ forfeit }) => forfeit) && tag(match.forfeited())];
}

export const ENDED_COLUMNS: Column<MatchEnded>[] = [
  [match.ended(), ({ endedMs }) => at(endedMs)],
  [
    shared.match(),
    (each) => [matchLink(each.tableId, gameName(each.game)), " ", each.private && tag(match.private())],
  ],
  [menu.players(), ({ seats }) => playersOf(seats), "prose"],
  [match.wonBy(), winnersOf, "prose"],
  [shared.stake(), ({ stake }) => number(stake), "figure"],
];
