/** A private table's terms, and the offer of a seat on them. */

import type { SeatOptions, Table } from "@tapete/sdk";
import type { Invitation } from "@tapete/sdk/protos/v1/lobby";
import { useState } from "preact/hooks";
import { gameName } from "../../../session/offers";
import { takeSeat } from "../../../session/seat";
import { nameOf } from "../../../ui/PlayerName";
import { list } from "../../../words";
import { lobby } from "../../../words/screens/lobby";
import { hosting } from "../../../words/screens/private-tables";
import { ChangedOptions } from "../ChangedOptions";
import { offerOf, stakeName } from "../catalogue";
import { EntryChoice, usualEntry } from "../fields";
import { GameLine } from "../GameLine";

type Shown = Pick<Invitation, "game" | "stake" | "seats" | "botSeats" | "options">;

export function Terms({ game, stake, seats, botSeats, options }: Shown) {
  return (
    <>
      <GameLine game={game} title={gameName(game)}>
        {stakeName(stake)} · {lobby.players({ count: seats })}
        {botSeats > 0 && ` · ${hosting.botCount({ count: botSeats })}`}
      </GameLine>
      <ChangedOptions game={game} options={options} />
    </>
  );
}

export function SeatOffer({ terms, sit }: { terms: Invitation; sit(options: SeatOptions): Promise<Table> }) {
  const { game, stake, playerIds } = terms;
  const offer = offerOf(game);
  const [entry, setEntry] = useState(offer ? usualEntry(offer) : 0);
  return (
    <section class="panel stack lobby-narrow">
      <Terms {...terms} />
      {playerIds.length > 0 && (
        <p class="lobby-spread">
          {hosting.there({ names: list(playerIds.map(nameOf)), count: playerIds.length })}
        </p>
      )}
      {offer && <EntryChoice offer={offer} value={entry} onChange={setEntry} />}
      <button
        type="button"
        class="button primary lobby-main"
        onClick={() => takeSeat((wait) => sit({ ...wait, stake, entry }))}
      >
        {stake ? hosting.sitFor({ cost: stake * BigInt(entry || 1) }) : hosting.sit()}
      </button>
      <a class="button" href="/">
        {hosting.noThanks()}
      </a>
    </section>
  );
}
