/** All that is known of one player. */

import { inspectPlayer, type Ticket, TicketState } from "@tapete/sdk";
import { gameName } from "../../session/offers";
import { Loaded } from "../../ui/Loaded";
import { common } from "../../words/common";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { cheating, player } from "../../words/console/people";
import { ChangeList } from "../Changes";
import { PairList } from "../cheating/Pairs";
import { ReportList } from "../cheating/Reports";
import { at, Facts, Panel, Screen } from "../parts/layout";
import { matchLink, nameOr } from "../parts/links";
import { useRead } from "../parts/reading";
import { client } from "../session";
import { AccountChanges } from "./AccountChanges";
import { Coins, Statement } from "./Coins";
import { Limits } from "./Limits";
import { PlayedMatches } from "./PlayedMatches";
import { standingOf } from "./Players";

const AT_FIRST = 6;

export function Player({ id }: { id: string }) {
  const found = useRead(() => inspectPlayer(client, id), [id]);
  const { account, deleted = false, tickets = [] } = found.value ?? {};
  if (!account) {
    return (
      <Screen title={shared.player()}>
        <Loaded from={found}>{() => null}</Loaded>
      </Screen>
    );
  }
  const name = nameOr(account.displayName, id);
  return (
    <Screen title={name} actions={!deleted && <AccountChanges account={account} />}>
      <Facts
        facts={[
          [shared.id(), <code key="id">{id}</code>],
          [player.account(), standingOf(account, deleted)],
          [
            player.suspendedUntil(),
            account.suspended && (at(account.suspendedUntilMs) || player.untilReinstated()),
          ],
          [player.joined(), at(account.createdMs)],
          [player.whereNow(), tickets.length ? tickets.map(placeOf) : player.nowhere()],
        ]}
      />
      <div class="halves">
        <Coins id={id} name={name} />
        <Limits id={id} />
      </div>
      <Panel title={menu.matches()}>
        <PlayedMatches id={id} atFirst={AT_FIRST} />
      </Panel>
      <Panel title={player.statement()}>
        <Statement id={id} atFirst={AT_FIRST} />
      </Panel>
      <Panel title={player.reports()}>
        <ReportList playerId={id} atFirst={AT_FIRST} />
      </Panel>
      <Panel title={player.ownReports()}>
        <ReportList reporterId={id} atFirst={AT_FIRST} />
      </Panel>
      <Panel title={player.changes()}>
        <ChangeList filter={{ target: id }} empty={player.noChanges()} atFirst={AT_FIRST} />
      </Panel>
      <Panel title={menu.pairs()} about={cheating.ownPairs()}>
        <PairList playerId={id} atFirst={AT_FIRST} />
      </Panel>
    </Screen>
  );
}

function placeOf({ id, state, game, stake, tableId }: Ticket) {
  const terms = { game: gameName(game), stake: common.coins({ count: stake }) };
  return (
    <p key={id}>
      {state === TicketState.SEATED ? matchLink(tableId, player.seated(terms)) : player.waiting(terms)}
    </p>
  );
}
