/** Who is at a private table, and in which seats. */

import { chooseSeat, removeGuest, type WaitingTable } from "@tapete/sdk";
import { client } from "../../../session/client";
import { useCall } from "../../../ui/CallButton";
import { Icon } from "../../../ui/Icon";
import { nameOf } from "../../../ui/PlayerName";
import { common } from "../../../words/common";
import { hosting } from "../../../words/screens/private-tables";
import { offerOf } from "../catalogue";
import { range } from "../fields";
import { Names } from "../Ranking";

const PAIRS = [
  [0, 2],
  [1, 3],
];

export function Players({ table: { code, seats, botSeats, hostId, players } }: { table: WaitingTable }) {
  const [run] = useCall();
  const title = hosting.here({ here: players.filter(({ here }) => here).length + botSeats, seats });
  return (
    <>
      <h2 aria-live="polite">{title}</h2>
      <ul class="lobby-list" aria-label={title}>
        {players.map(({ playerId, here, fewestSeats }) => (
          <li key={playerId} class="lobby-spread">
            <span class="row">
              <Names players={[playerId]} />
              {playerId === hostId && <span class="lobby-tag is-quiet">{hosting.host()}</span>}
              {!here && <span class="lobby-tag is-quiet">{hosting.away()}</span>}
              {fewestSeats > 0 && (
                <span class="lobby-tag is-quiet">{hosting.agrees({ count: fewestSeats })}</span>
              )}
            </span>
            {hostId === client.playerId && playerId !== hostId && (
              <button
                type="button"
                class="button plain"
                aria-label={hosting.remove({ name: nameOf(playerId) })}
                onClick={() => run(() => removeGuest(client, code, playerId))}
              >
                <Icon name="close" />
              </button>
            )}
          </li>
        ))}
        {botSeats > 0 && (
          <li class="muted">
            {common.bot()} × {botSeats}
          </li>
        )}
      </ul>
    </>
  );
}

/** In a room it makes no difference where one sits. */
export function Seats({
  table: { code, game, seats, inPairs, players, partnersApart },
}: {
  table: WaitingTable;
}) {
  const [run] = useCall();
  if (offerOf(game)?.room) return null;
  const chair = (seat: number) => {
    const sitter = players.find((player) => player.seat === seat)?.playerId;
    const isOwn = sitter === client.playerId;
    if (sitter && !isOwn) {
      return (
        <p key={seat} class="table-chair is-taken">
          <bdi>{nameOf(sitter)}</bdi>
        </p>
      );
    }
    return (
      <button
        key={seat}
        type="button"
        class={`table-chair ${isOwn ? "is-own" : ""}`}
        onClick={() => run(() => chooseSeat(client, code, isOwn ? undefined : seat))}
      >
        {isOwn && <Icon name="person" />}
        {hosting[isOwn ? "leaveSeat" : "takeSeat"]({ number: seat + 1 })}
      </button>
    );
  };
  return (
    <>
      <section class="table-chairs" aria-label={hosting.seats()}>
        {inPairs
          ? PAIRS.map((pair, index) => (
              <div key={pair[0]}>
                <h3>{hosting.pair({ number: index + 1 })}</h3>
                {pair.map(chair)}
              </div>
            ))
          : range(0, seats - 1).map(chair)}
      </section>
      <small class="muted">{hosting.byLot()}</small>
      {partnersApart && (
        <p class="loss" role="alert">
          {hosting.partnersApart()}
        </p>
      )}
    </>
  );
}
