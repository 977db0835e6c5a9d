/** A game's public queues or rooms, one for each stake: who waits there, and what there is to win. */

import { type GameOffer, queues, rooms, streaks, watchPools } from "@tapete/sdk";
import { JackpotKind } from "@tapete/sdk/protos/v1/events";
import type { Pool, Streak } from "@tapete/sdk/protos/v1/jackpot";
import type { Room } from "@tapete/sdk/protos/v1/lobby";
import { useState } from "preact/hooks";
import { balance } from "../../../session/account";
import { client } from "../../../session/client";
import { takeSeat } from "../../../session/seat";
import { useLoad } from "../../../ui/Loaded";
import { lobby } from "../../../words/screens/lobby";
import { queuing } from "../../../words/screens/queues";
import { playersIn } from "../catalogue";
import { PartnerSelect, Tick } from "../fields";
import { clockTime, useFollowed, useNow, usePolled } from "../live";

const STREAK_WINS = 5;

interface Props {
  offer: GameOffer;
  /** 0 for any. */
  seats: number;
  entry: number;
}

export function Stakes({ offer, seats, entry }: Props) {
  const { id: game } = offer;
  const [fallsBack, setFallsBack] = useState(false);
  const [friend, setFriend] = useState("");
  const hasPartner = offer.inPairs && seats === 4;
  const waiting = usePolled(() => queues(client), []).value;
  const open = usePolled(async () => (offer.room ? rooms(client) : []), []).value;
  const pools = useFollowed(async function* (stop) {
    if (offer.jackpot) yield* watchPools(client, { game, allSeats: true }, stop);
  }, []).value;
  const runs = useLoad(
    async () => (offer.jackpot === JackpotKind.STREAK ? streaks(client, { allSeats: true }) : []),
    [],
  ).value;

  const queue = (stake: bigint) => {
    const fits = (each: { game: string; stake: bigint; seats?: number }) =>
      each.game === game &&
      each.stake === stake &&
      (!seats || (each.seats || (offer.inPairs ? 4 : seats)) === seats);
    const terms = { stake, seats, entry, bots: fallsBack && stake > 0, partner: hasPartner ? friend : "" };
    const cost = stake * BigInt(entry || 1);
    const count = playersIn(waiting, fits);
    const name = offer.banked ? queuing.buyIn : queuing.playFor;
    const isShort = balance.value && balance.value.available + balance.value.held < cost;
    return (
      <li key={String(stake)} class="stake-line">
        <button
          type="button"
          class="button"
          onClick={() => takeSeat((wait) => client.join(game, { ...wait, ...terms }))}
        >
          {stake ? name({ stake: cost }) : queuing.playFree()}
        </button>
        <div>
          {cost > stake && <span class="muted">{queuing.perCard({ stake })}</span>}
          {count > 0 ? (
            <b>{lobby.waitingCount({ count })}</b>
          ) : (
            waiting && <span class="muted">{queuing.nobody()}</span>
          )}
          <RoomNews room={open?.find(fits)} />
          <Jackpot pools={pools?.filter(fits) ?? []} runs={runs?.filter(fits) ?? []} />
          {isShort && <span class="loss">{queuing.tooFewCoins()}</span>}
        </div>
      </li>
    );
  };

  const title = offer.room ? queuing.rooms() : queuing.playPeople();
  const isStaked = offer.stakes.some(Boolean);
  return (
    <section class="panel stack" aria-label={title}>
      <h2>{title}</h2>
      {hasPartner && <PartnerSelect value={friend} onChange={setFriend} />}
      <ul class="lobby-list">{offer.stakes.map(queue)}</ul>
      {isStaked && <Tick label={queuing.fallBack()} value={fallsBack} onChange={setFallsBack} />}
      {isStaked && <SmallPrint offer={offer} />}
    </section>
  );
}

function RoomNews({ room }: { room?: Room }) {
  const now = useNow();
  if (!room?.players) return null;
  return (
    <span>
      {queuing.cardsSold({ count: room.entries })}
      {room.startsMs > 0 && ` · ${queuing.startsIn({ time: clockTime(Number(room.startsMs) - now) })}`}
    </span>
  );
}

/** A streak game has a pool for each size of table. */
function Jackpot({ pools, runs }: { pools: Pool[]; runs: Streak[] }) {
  const amount = Math.max(0, ...pools.map((pool) => Number(pool.amount)));
  const say = pools.length > 1 ? queuing.jackpotUpTo : queuing.jackpot;
  return (
    <>
      {amount > 0 && <span class="lobby-coins">{say({ amount })}</span>}
      {runs.map(({ seats, wins }) => (
        <span key={seats} class="gain">
          {queuing.streak({ seats, wins, needed: STREAK_WINS })}
        </span>
      ))}
    </>
  );
}

function SmallPrint({ offer: { rake, jackpot, jackpotShare, options } }: { offer: GameOffer }) {
  const call = options.find(({ name }) => name === "jackpot_call")?.value;
  const sentences = [
    jackpot === JackpotKind.STREAK && queuing.streakRule({ needed: STREAK_WINS }),
    call && queuing.callRule({ call }),
    rake && queuing.rake({ percent: rake / 100 }),
    jackpotShare && queuing.jackpotShare({ percent: jackpotShare / 100 }),
  ].filter(Boolean);
  return sentences.length ? <small class="muted">{sentences.join(" ")}</small> : null;
}
