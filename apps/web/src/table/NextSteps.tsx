/** What a player can do once their match is over. */

import { rematch, tournamentOf } from "@tapete/sdk";
import { client } from "../session/client";
import { offers } from "../session/offers";
import { takeSeat } from "../session/seat";
import { table } from "../words/table";
import { FairnessButton } from "./fairness/Fairness";
import type { LiveTable } from "./live-table";

export function NextSteps({ live }: { live: LiveTable }) {
  if (live.table.seat === undefined) return null;
  return (
    <>
      <Again live={live} />
      {live.table.ending && (
        <>
          <a class="button" href={`/matches/${live.id}`}>
            {table.replay()}
          </a>
          <FairnessButton tableId={live.id} />
        </>
      )}
    </>
  );
}

function Again({ live }: { live: LiveTable }) {
  const { game, stake, seats, private: isPrivate, yourSeat = 0 } = live.table.info;
  const offer = offers.value.find(({ id }) => id === game);
  const tournament = tournamentOf(live.id);
  if (tournament) {
    return (
      <a class="button primary" href={`/tournaments/${tournament}`}>
        {table.tournament()}
      </a>
    );
  }
  const terms = { stake, entry: offer?.room ? seats[yourSeat]?.entry : 0 };
  const bots = seats.some(({ bot }) => bot);
  const size = offer?.room || (offer?.banked && seats.length > 1) ? 0 : seats.length;
  const again = () =>
    takeSeat((wait) =>
      isPrivate
        ? rematch(client, live.id, { ...wait, ...terms })
        : client.join(game, { ...wait, ...terms, bots, seats: size }),
    );
  return (
    <button type="button" class="button primary" onClick={again}>
      {isPrivate ? table.rematch() : table.playAgain()}
    </button>
  );
}
