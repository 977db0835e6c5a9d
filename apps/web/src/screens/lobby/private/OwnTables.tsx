/** The private tables at which the player still has a place, though they are not waiting there now. */

import { leaveWaitingTable, waitingTables } from "@tapete/sdk";
import { client } from "../../../session/client";
import { gameName } from "../../../session/offers";
import { seat } from "../../../session/seat";
import { CallButton } from "../../../ui/CallButton";
import { useLoad } from "../../../ui/Loaded";
import { lobby } from "../../../words/screens/lobby";
import { stakeName } from "../catalogue";
import { GameLine } from "../GameLine";

export function OwnTables() {
  const now = seat.value;
  const attended = now.kind === "waiting" ? now.ticket?.invitationCode : undefined;
  const listed = useLoad(() => waitingTables(client), [now.kind]);
  const tables = listed.value?.filter(({ code }) => code !== attended) ?? [];
  if (!tables.length) return null;
  return (
    <section class="panel stack" aria-label={lobby.ownTables()}>
      <h2>{lobby.ownTables()}</h2>
      {tables.map(({ code, game, stake }) => (
        <div key={code} class="lobby-columns">
          <GameLine game={game} title={gameName(game)}>
            {stakeName(stake)} · {code}
          </GameLine>
          <div class="row lobby-actions">
            <a class="button primary" href={`/join/${code}`}>
              {lobby.goBack()}
            </a>
            <CallButton call={() => leaveWaitingTable(client, code).then(listed.reload)}>
              {lobby.giveUp()}
            </CallButton>
          </div>
        </div>
      ))}
    </section>
  );
}
