/** The bar above a table: the game, the stake, and the ways out. */

import { tournamentOf } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { UnreadMark, withUnread } from "../frame/Navigation";
import { rest } from "../screens/tournaments/seating";
import { go } from "../session/navigation";
import { gameName } from "../session/offers";
import { preferences } from "../session/preferences";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { common } from "../words/common";
import { table } from "../words/table";
import type { LiveTable } from "./live-table";
import { isBanked } from "./Result";
import { RulesButton } from "./RulesButton";

interface Props {
  live: LiveTable;
  hasPanel: boolean;
  /** Chat messages. */
  unread: number;
  onPanel(isOpen: boolean): void;
}

export function TableBar({ live, hasPanel, unread, onPanel }: Props) {
  const { game, stake, prizeCoins } = live.table.info;
  const hasSound = preferences.sound.value === "on";
  const toggleSound = () => {
    preferences.sound.value = hasSound ? "off" : "on";
  };
  return (
    <header class="table-bar">
      <a class="button plain" href="/" aria-label={common.lobby()}>
        <Icon name="back" />
      </a>
      <div class="table-title">
        <h1>{gameName(game)}</h1>
        <p class="muted">
          {stake ? table.stake({ stake }) : tournamentOf(live.id) ? table.inTournament() : table.free()}
          {prizeCoins > 0 && ` · ${table.prize({ prize: prizeCoins })}`}
        </p>
      </div>
      <RulesButton game={game} />
      <button
        type="button"
        class="button plain"
        aria-label={table.sound()}
        aria-pressed={hasSound}
        onClick={toggleSound}
      >
        <Icon name={hasSound ? "sound" : "muted"} />
      </button>
      <button
        type="button"
        class="button plain panel-toggle"
        aria-label={withUnread(table.panel(), unread)}
        aria-expanded={hasPanel}
        onClick={() => onPanel(!hasPanel)}
      >
        <Icon name={hasPanel ? "close" : "chat"} />
        <UnreadMark count={unread} />
      </button>
      {live.table.seat !== undefined && !live.isDone.value && <Leave live={live} />}
    </header>
  );
}

function costOfLeaving({ id, table: { info } }: LiveTable): string {
  if (tournamentOf(id)) return table.leaveTournament();
  if (!info.stake) return table.leaveFree();
  return isBanked(info) ? table.leaveBanked() : table.leaveStaked();
}

function Leave({ live }: { live: LiveTable }) {
  const [isAsking, setIsAsking] = useState(false);
  const { game } = live.table.info;
  const leave = async () => {
    await live.table.leave();
    const tournament = tournamentOf(live.id);
    if (tournament) rest(tournament);
    go(tournament ? `/tournaments/${tournament}` : `/games/${game}`, { replace: true });
  };
  return (
    <>
      <button type="button" class="button plain" aria-label={table.leave()} onClick={() => setIsAsking(true)}>
        <Icon name="flag" />
      </button>
      {isAsking && (
        <Dialog title={table.leave()} onClose={() => setIsAsking(false)}>
          <p>{costOfLeaving(live)}</p>
          <div class="row">
            <button type="button" class="button primary" onClick={() => setIsAsking(false)}>
              {table.stay()}
            </button>
            <button type="button" class="button" onClick={() => live.attempt(leave())}>
              {table.leave()}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
