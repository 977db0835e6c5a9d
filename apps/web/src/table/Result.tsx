/** How a match ended: who won, why, the coins, and what to do next. */

import { type Ending, rematch } from "@tapete/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type TableFacts, useTable } from "../board/table-context";
import { offers } from "../session/account";
import { client } from "../session/client";
import { takeSeat } from "../session/seat";
import { Icon } from "../ui/Icon";
import { list, number, signed } from "../words";
import { common } from "../words/common";
import { table } from "../words/table";
import type { LiveTable } from "./live-table";

const MOST_LISTED = 8;

export function Result({ live, why }: { live: LiveTable; why: ComponentChildren }) {
  const facts = useTable();
  const { ending } = facts.update;
  const [isFolded, setIsFolded] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  if (isFolded) {
    return (
      <button type="button" class="button primary result-folded" onClick={() => setIsFolded(false)}>
        {table.result()}
      </button>
    );
  }
  return (
    <section class="result stack" aria-label={table.result()}>
      <h2 ref={heading} tabIndex={-1}>
        {headline(facts)}
      </h2>
      {ending?.voidReason ? (
        <p>{table.voidReason({ why: ending.voidReason })}</p>
      ) : (
        ending && <Scores ending={ending} />
      )}
      {ending && !ending.voidReason && why}
      <div class="row result-actions">
        {facts.seat !== undefined && <Again live={live} />}
        {facts.seat !== undefined && ending && (
          <a class="button" href={`/matches/${live.id}`}>
            {table.replay()}
          </a>
        )}
        <button type="button" class="button" onClick={() => setIsFolded(true)}>
          {table.seeTable()}
        </button>
      </div>
    </section>
  );
}

function headline({ update: { ending }, seat = -1, names, info }: TableFacts): string {
  if (!ending) return table.youLeft();
  const { winners, voidReason } = ending;
  if (voidReason) return table.voided();
  if (!winners.length) return table.over();
  if (winners.length > 1 && winners.length === names.length) return table.drawn();
  if (winners.includes(seat)) return info.inPairs ? table.weWon() : table.youWon();
  return table.won({ names: list(winners.map((each) => names[each] ?? "")), count: winners.length });
}

/** In a large room, only the winners and the player. */
function Scores({ ending }: { ending: Ending }) {
  const { info, names, seat: own } = useTable();
  const { winners, scores, paid, forfeits, jackpotSeats } = ending;
  const isBanked = offers.value.find(({ id }) => id === info.game)?.banked;
  const gain = (seat: number) =>
    (paid[seat] ?? 0n) +
    (forfeits[seat] ?? 0n) -
    info.stake * (isBanked ? 1n : (info.seats[seat]?.entry ?? 1n));
  const isListed = (seat: number) =>
    names.length <= MOST_LISTED || seat === own || winners.includes(seat) || paid[seat];
  const seats = [...names.keys()]
    .filter(isListed)
    .sort((a, b) => +winners.includes(b) - +winners.includes(a));
  return (
    <table>
      <thead>
        <tr>
          <th>{table.who()}</th>
          <th class="figure">{table.score()}</th>
          {info.stake > 0 && <th class="figure">{table.coins()}</th>}
        </tr>
      </thead>
      <tbody>
        {seats.map((seat) => (
          <tr key={seat}>
            <th scope="row">
              <bdi>{seat === own ? common.you() : names[seat]}</bdi>
              {winners.includes(seat) && (
                <span class="winner-mark" role="img" aria-label={table.winner()}>
                  <Icon name="crown" />
                </span>
              )}
              {jackpotSeats.includes(seat) && <b> {table.jackpot()}</b>}
            </th>
            <td class="figure">{number(scores[seat] ?? 0)}</td>
            {info.stake > 0 && (
              <td class={`figure ${gain(seat) < 0 ? "loss" : "gain"}`}>{signed(gain(seat))}</td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Again({ live }: { live: LiveTable }) {
  const { game, stake, seats, private: isPrivate, yourSeat = 0 } = live.table.info;
  const offer = offers.value.find(({ id }) => id === game);
  const tournament = /^tournament_(.+)_\d+$/.exec(live.id)?.[1];
  if (tournament) {
    return (
      <a class="button primary" href={`/tournaments/${tournament}`}>
        {table.tournament()}
      </a>
    );
  }
  const terms = { stake, entry: offer?.room ? seats[yourSeat]?.entry : 0 };
  const bots = seats.some(({ bot }) => bot);
  const size = offer?.room || offer?.banked ? 0 : seats.length;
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
