/** Whose turn it is and what has just happened, and whatever keeps the player from playing. */

import { isOffline } from "../session/client";
import { sentenceFor } from "../ui/Toasts";
import { list } from "../words";
import { table } from "../words/table";
import type { LiveTable } from "./live-table";

const MOST_NAMED = 3;

export function isOwnTurn(live: LiveTable): boolean {
  return live.playback.frame.value.update.waitingFor.includes(live.table.seat ?? -1);
}

export function Status({ live }: { live: LiveTable }) {
  const { waitingFor, ending } = live.playback.frame.value.update;
  const names = list(waitingFor.slice(0, MOST_NAMED).map((seat) => live.names.value[seat] ?? ""));
  const turn = ending ? table.over() : isOwnTurn(live) ? table.yourTurn() : names && table.turnOf({ names });
  return (
    <p class="table-status" role="status" aria-atomic="false">
      <b class={isOwnTurn(live) ? "own-turn" : ""}>
        {live.table.seat === undefined && !ending ? table.watching() : turn}
      </b>
      <span>{live.log.value.at(-1)?.text}</span>
    </p>
  );
}

export function Trouble({ live }: { live: LiveTable }) {
  const isAway = live.playback.frame.value.absences[live.table.seat ?? -1] === "away";
  if (live.isDone.value) return null;
  if (live.problem.value) {
    return <Banner text={sentenceFor(live.problem.value)} action={table.playHere()} act={live.followAgain} />;
  }
  if (isOffline.value || !live.isConnected.value) return <Banner text={table.reconnecting()} />;
  if (!isAway) return null;
  return (
    <Banner
      text={table.housePlays()}
      action={table.comeBack()}
      act={() => live.attempt(live.table.comeBack())}
    />
  );
}

function Banner({ text, action, act }: { text: string; action?: string; act?(): unknown }) {
  return (
    <div class="banner table-trouble" role="alert">
      {text}
      {action && (
        <button type="button" class="button" onClick={() => act?.()}>
          {action}
        </button>
      )}
    </div>
  );
}
