/** Whatever the player is waiting for: a public table, a private one, or a tournament's next match. */

import { queues, type Ticket } from "@tapete/sdk";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { gameName } from "../../session/offers";
import { seat, takeSeat } from "../../session/seat";
import { Loading } from "../../ui/Loaded";
import { common } from "../../words/common";
import { lobby } from "../../words/screens/lobby";
import { hosting } from "../../words/screens/private-tables";
import { queuing } from "../../words/screens/queues";
import { NextMatch } from "../tournaments/NextMatch";
import { offerOf, playersIn, stakeName } from "./catalogue";
import { usualEntry } from "./fields";
import { GameLine } from "./GameLine";
import { clockTime, useNow, usePolled } from "./live";
import { OwnTables } from "./private/OwnTables";
import { WaitingRoom } from "./private/WaitingRoom";

export default function Waiting() {
  const now = seat.value;
  const isPrivate = now.kind === "waiting" && now.ticket?.invitationCode;
  return (
    <Page title={isPrivate ? hosting.title() : queuing.waiting()}>
      {now.kind === "finding" && <Loading />}
      {now.kind === "waiting" && <Wait {...now} />}
      {now.kind === "seated" && (
        <p class="notice loading">
          <a class="button primary" href={`/table/${now.live.id}`}>
            {common.backToTable()}
          </a>
        </p>
      )}
      {now.kind === "none" && (
        <>
          <OwnTables />
          <div class="notice">
            <p>{queuing.notWaiting()}</p>
            <a class="button primary" href="/">
              {lobby.pick()}
            </a>
          </div>
        </>
      )}
    </Page>
  );
}

function Wait({ ticket, cancel }: { ticket?: Ticket; cancel(): void }) {
  if (!ticket || ticket.tableId) {
    return (
      <div class="notice loading">
        <p role="status">{ticket ? queuing.found() : queuing.asking()}</p>
        {!ticket && (
          <button type="button" class="button" onClick={cancel}>
            {common.cancel()}
          </button>
        )}
      </div>
    );
  }
  if (ticket.tournamentId) return <NextMatch id={ticket.tournamentId} cancel={cancel} />;
  if (ticket.invitationCode) return <WaitingRoom code={ticket.invitationCode} cancel={cancel} />;
  return <InQueue ticket={ticket} cancel={cancel} />;
}

function InQueue({ ticket, cancel }: { ticket: Ticket; cancel(): void }) {
  const { game, stake, createdMs, startsMs } = ticket;
  const now = useNow();
  const waiting = usePolled(() => queues(client), []).value;
  const count = playersIn(waiting, (queue) => queue.game === game && queue.stake === stake);
  const offer = offerOf(game);
  const entry = offer && usualEntry(offer) ? ticket.entry : 0n;

  const playBots = () => {
    const stop = seat.subscribe(({ kind }) => {
      if (kind === "waiting") return;
      stop();
      // If a table came first, the player sits there.
      if (kind === "none")
        setTimeout(() => takeSeat((wait) => client.join(game, { ...wait, entry, bots: true })));
    });
    cancel();
  };

  return (
    <section class="panel stack lobby-narrow">
      <GameLine game={game} title={gameName(game)}>
        {stakeName(stake)}
        {entry > 0 && ` · ${queuing.cardsSold({ count: entry })}`}
      </GameLine>
      <h2 class="lobby-pulse">
        {startsMs ? queuing.startsIn({ time: clockTime(Number(startsMs) - now) }) : queuing.forPlayers()}
      </h2>
      <div class="muted">
        <p role="timer">{queuing.waited({ time: clockTime(now - Number(createdMs)) })}</p>
        <p role="status">{count > 0 && queuing.inQueue({ count })}</p>
        {stake > 0 && <p>{queuing.stakeHeld()}</p>}
      </div>
      <div class="row lobby-actions">
        <button type="button" class="button" onClick={cancel}>
          {common.cancel()}
        </button>
        {!startsMs && (
          <button type="button" class="button" onClick={playBots}>
            {queuing.botsInstead()}
          </button>
        )}
      </div>
    </section>
  );
}
