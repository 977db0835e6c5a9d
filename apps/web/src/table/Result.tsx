/** How a match ended: who won, why, and the coins. */

import { type Ending, type TableInfo, tournamentOf } from "@tapete/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type TableFacts, useTable } from "../board/table-context";
import { offers } from "../session/offers";
import { Icon } from "../ui/Icon";
import { list, number, signed } from "../words";
import { common } from "../words/common";
import { table } from "../words/table";

const MOST_LISTED = 8;

export const isBanked = ({ game }: TableInfo) => offers.value.some(({ id, banked }) => id === game && banked);

/** `children` are what the player can do next. */
export function Result({ why, children }: { why: ComponentChildren; children?: ComponentChildren }) {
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
      {ending && <Forfeits ending={ending} />}
      <div class="row result-actions">
        {children}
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
  if (isBanked(info) && seat >= 0) {
    const gain = (ending.scores[seat] ?? 0n) - (info.seats[seat]?.entry ?? 0n);
    return gain ? (gain > 0 ? table.beatHouse : table.houseWon)() : table.brokeEven();
  }
  if (!winners.length) return table.over();
  if (winners.length > 1 && winners.length === names.length) return table.drawn();
  if (winners.includes(seat)) return info.inPairs ? table.weWon() : table.youWon();
  return table.won({ names: list(winners.map((each) => names[each] ?? "")), count: winners.length });
}

/** The house may win for a player who has left, but that takes them no further in a tournament. */
function Forfeits({ ending }: { ending: Ending }) {
  const { info, names, absences } = useTable();
  const gone = ending.winners.filter((seat) => absences[seat] === "left").map((seat) => names[seat] ?? "");
  if (!gone.length || gone.length < ending.winners.length || !tournamentOf(info.tableId)) return null;
  return <p>{table.forfeited({ names: list(gone), count: gone.length })}</p>;
}

/** In a large room, only the winners and the player. */
function Scores({ ending }: { ending: Ending }) {
  const { info, names, seat: own } = useTable();
  const { winners, scores, paid, forfeits, jackpotSeats } = ending;
  const gain = (seat: number) =>
    (paid[seat] ?? 0n) +
    (forfeits[seat] ?? 0n) -
    info.stake * (isBanked(info) ? 1n : (info.seats[seat]?.entry ?? 1n));
  const isListed = (seat: number) =>
    names.length <= MOST_LISTED || seat === own || winners.includes(seat) || paid[seat];
  // Some games are won low, so the rest go by how near they came to a winner's score.
  const behind = (seat: number) =>
    winners.includes(seat) ? -1 : Math.abs(Number((scores[seat] ?? 0n) - (scores[winners[0] ?? 0] ?? 0n)));
  const seats = [...names.keys()].filter(isListed).sort((one, other) => behind(one) - behind(other));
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
