/** Where the player stands in a tournament, and what they can do about it. */

import {
  enterTournament,
  type Tournament,
  type TournamentStanding,
  TournamentState,
  type TournamentView,
  withdrawFromTournament,
} from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { isEngaged } from "../../session/seat";
import { CallButton } from "../../ui/CallButton";
import { nameOf } from "../../ui/PlayerName";
import { words } from "../../words";
import { cup } from "../../words/screens/tournament-page";
import { PartnerSelect } from "../lobby/fields";
import { clockTime, useNow } from "../lobby/live";
import { isDue, playNext, useSeating } from "./seating";
import { takesEntries } from "./Terms";
import { endOf, isArena } from "./TournamentLine";

export function OwnPart({ view, tournament }: { view: TournamentView; tournament: Tournament }) {
  const { id, state } = tournament;
  const { own } = view;
  useSeating(id, view);
  if (state === TournamentState.CALLED_OFF) {
    return (
      <p>
        {words.calledOff(tournament.calledOffReason)} {Boolean(tournament.terms?.entry) && cup.refunded()}
      </p>
    );
  }
  if (state === TournamentState.FINISHED) return own?.standing ? <Outcome standing={own.standing} /> : null;
  if (!own) return takesEntries(tournament) ? <Enter tournament={tournament} /> : <p>{cup.closed()}</p>;
  if (own.standing?.out) return <p role="status">{cup.out()}</p>;
  if (isDue(view)) return <Due view={view} tournament={tournament} />;
  if (own.tableId) return <p role="status">{cup.playing()}</p>;
  return (
    <>
      <p class="lobby-pulse" role="status">
        {cup.youAreIn()} {own.partnerId && cup.yourPartner({ name: nameOf(own.partnerId) })}
      </p>
      {state === TournamentState.OPEN && (
        <CallButton call={() => withdrawFromTournament(client, id)}>{cup.withdraw()}</CallButton>
      )}
    </>
  );
}

function Enter({ tournament: { id, terms, inPairs } }: { tournament: Tournament }) {
  const [partner, setPartner] = useState("");
  return (
    <>
      {inPairs && <PartnerSelect value={partner} onChange={setPartner} />}
      <CallButton isMain call={() => enterTournament(client, id, { partner })}>
        {terms?.entry ? cup.enterFor({ entry: terms.entry }) : cup.enterFree()}
      </CallButton>
    </>
  );
}

/** For one who has stopped playing, or is busy at another table. Anyone else is seated without asking. */
function Due({ view: { own }, tournament }: { view: TournamentView; tournament: Tournament }) {
  const now = useNow();
  const { rank = 0, points = 0 } = own?.standing ?? {};
  const isTimed = isArena(tournament);
  const canSit = !isEngaged() && !(isTimed && now > endOf(tournament));
  return (
    <>
      {rank > 0 && isTimed && <p>{cup.ownRank({ rank, points })}</p>}
      {isTimed && canSit && <p>{cup.resting()}</p>}
      {!isTimed && <p role="timer">{cup.called({ time: clockTime(Number(own?.match?.untilMs) - now) })}</p>}
      {canSit && (
        <button type="button" class="button primary lobby-main" onClick={() => playNext(tournament.id)}>
          {isTimed ? cup.playOn() : cup.takeSeat()}
        </button>
      )}
    </>
  );
}

function Outcome({ standing: { rank, prize, playerIds } }: { standing: TournamentStanding }) {
  return (
    <p role="status">
      <b>{rank ? cup.finalRank({ rank }) : cup.unranked()}</b>{" "}
      {prize > 0 && <span class="gain">{cup.ownPrize({ prize, isShared: playerIds.length > 1 })}</span>}
    </p>
  );
}
