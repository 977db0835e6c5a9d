/** What there is to win, who has won it, and who is nearest to the next prize. */

import type { BingoAward, BingoView } from "@tapete/sdk/protos/games/v1/bingo";
import { useTable } from "../../board/table-context";
import { Icon } from "../../ui/Icon";
import { list, number } from "../../words";
import { common } from "../../words/common";
import { bingo } from "../../words/games/bingo";

const MOST_NAMED = 2;
const MOST_LISTED = 6;

function useNames() {
  const { names, seat: own = -1 } = useTable();
  const nameOf = (seat: number) => (seat === own ? common.you() : (names[seat] ?? ""));
  const winnersOf = ({ seats }: BingoAward) =>
    seats.length > MOST_NAMED
      ? bingo.several({ count: seats.length, isOwn: seats.includes(own) })
      : list(seats.map(nameOf));
  return { nameOf, winnersOf };
}

/** A prize is announced for as long as the next ball is the latest: marking that ball ends the time to look. */
export function Prizes({ view, isLooking }: { view: BingoView; isLooking: boolean }) {
  const { info, words, update } = useTable();
  const { winnersOf } = useNames();
  const isNews = ({ seats, call }: BingoAward) =>
    seats.length > 0 && (update.ending ? isLooking : call === view.called.length - 1);
  const news = view.awards.findLast(isNews);
  return (
    <div class="bingo-prizes">
      <ul aria-label={bingo.prizes()}>
        {view.awards.map((award, index) => {
          const coins = info.prizes[index]?.coins;
          const isNext = award.prize === view.nextPrize;
          return (
            <li key={award.prize} class={isNext ? "next" : ""}>
              <b>{bingo.prize({ prize: award.prize })}</b>
              {coins ? (
                <span>
                  <Icon name="coin" />
                  <span aria-hidden="true">{number(coins)}</span>
                  <span class="unseen">{common.coins({ count: coins })}</span>
                </span>
              ) : null}
              <bdi>{award.seats.length ? winnersOf(award) : isNext ? bingo.inPlay() : bingo.later()}</bdi>
            </li>
          );
        })}
      </ul>
      {news && (
        <p key={news.prize} class="bingo-shout">
          {words.event(news)}
        </p>
      )}
    </div>
  );
}

/** The player comes first, since a phone has room for few. */
export function Nearest({ view: { scores } }: { view: BingoView }) {
  const { seat: own, bubbles } = useTable();
  const { nameOf } = useNames();
  const rank = (seat: number) => (seat === own ? -1 : (scores[seat] ?? 0));
  const seats = [...scores.keys()].sort((one, other) => rank(one) - rank(other));
  return (
    <section class="bingo-nearest" aria-label={bingo.nearest()}>
      <p>
        <span>{bingo.players({ count: scores.length })}</span> <span>{bingo.toGo()}</span>
      </p>
      <ol>
        {seats.slice(0, MOST_LISTED).map((seat) => (
          <li key={seat}>
            <bdi>{nameOf(seat)}</bdi> <b>{scores[seat]}</b>
            {bubbles?.has(seat) && <span class="bubble">{bubbles.get(seat)}</span>}
          </li>
        ))}
      </ol>
    </section>
  );
}

export function BingoEnding({ view }: { view: BingoView }) {
  const { winnersOf } = useNames();
  return (
    <>
      <p>{bingo.why()}</p>
      <table>
        <tbody>
          {view.awards
            .filter(({ seats }) => seats.length)
            .map((award) => (
              <tr key={award.prize}>
                <th scope="row" class="bingo-award">
                  {bingo.prize({ prize: award.prize })}
                </th>
                <td>
                  <bdi>{winnersOf(award)}</bdi>
                </td>
                <td class="figure">{bingo.onCall({ call: award.call })}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </>
  );
}
