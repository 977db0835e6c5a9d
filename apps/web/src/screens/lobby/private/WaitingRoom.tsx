/** A private table before it starts. */

import "./private.css";
import {
  allowShortStart,
  closeWaitingTable,
  invitation,
  startTable,
  type WaitingTable,
  watchWaitingTable,
} from "@tapete/sdk";
import { client } from "../../../session/client";
import { go } from "../../../session/navigation";
import { CallButton, useCall } from "../../../ui/CallButton";
import { Loaded, useLoad } from "../../../ui/Loaded";
import { hosting } from "../../../words/screens/private-tables";
import { offerOf } from "../catalogue";
import { Tick } from "../fields";
import { useFollowed } from "../live";
import { Invite } from "./Invite";
import { Players, Seats } from "./Places";
import { Terms } from "./Terms";

interface Props {
  table: WaitingTable;
  /** Cancels the player's ticket. A guest's place goes with it, and a host's is kept. */
  cancel(): void;
}

export function WaitingRoom({ code, cancel }: { code: string; cancel(): void }) {
  const followed = useFollowed((stop) => watchWaitingTable(client, code, stop), [code]);
  const options = useLoad(() => invitation(client, code), [code]).value?.options ?? {};
  return (
    <Loaded from={followed}>
      {(table) => {
        const isHost = table.hostId === client.playerId;
        const Actions = isHost ? HostActions : GuestActions;
        return (
          <div class="lobby-columns waiting-room">
            <div class="stack">
              <section class="panel stack">
                <Terms {...table} options={options} />
              </section>
              {isHost && <Invite table={table} />}
            </div>
            <section class="panel stack">
              <Players table={table} />
              <Seats table={table} />
              <p class="lobby-pulse">
                {table.waitsForStart ? hosting.startsOnWord({ isHost }) : hosting.startsWhenFull()}
              </p>
              <Actions table={table} cancel={cancel} />
            </section>
            {!isHost && <Invite table={table} />}
          </div>
        );
      }}
    </Loaded>
  );
}

function HostActions({ table: { code, game, stake, seats, botSeats, players }, cancel }: Props) {
  const count = players.filter(({ here }) => here).length + botSeats;
  const isShort = count < seats;
  const stepAway = () => {
    cancel();
    go("/", { replace: true });
  };
  return (
    <>
      {!isShort && (
        <CallButton isMain call={() => startTable(client, code)}>
          {hosting.start()}
        </CallButton>
      )}
      {isShort && offerOf(game)?.seats.includes(count) && (
        <CallButton call={() => startTable(client, code, { seats: count })}>
          {hosting.startShort({ count })}
        </CallButton>
      )}
      {isShort && !stake && (
        <CallButton call={() => startTable(client, code, { bots: true })}>
          {hosting.startWithBots()}
        </CallButton>
      )}
      <div class="table-exits">
        <button type="button" class="button" onClick={stepAway}>
          {hosting.stepAway()}
        </button>
        <CallButton call={() => closeWaitingTable(client, code)}>{hosting.close()}</CallButton>
      </div>
    </>
  );
}

function GuestActions({ table: { code, game, stake, seats, players }, cancel }: Props) {
  const [run] = useCall();
  const fewest = offerOf(game)?.seats.find((count) => count > 1 && count < seats);
  const hasAgreed = players.some(({ playerId, fewestSeats }) => playerId === client.playerId && fewestSeats);
  return (
    <>
      {stake > 0 && fewest && (
        <Tick
          label={hosting.allowShort({ count: fewest })}
          value={hasAgreed}
          onChange={(agrees) => run(() => allowShortStart(client, code, agrees ? fewest : 0))}
        />
      )}
      <button type="button" class="button" onClick={cancel}>
        {hosting.leave()}
      </button>
    </>
  );
}
