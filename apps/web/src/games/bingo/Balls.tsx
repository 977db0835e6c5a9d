/** What the house has called: the last few balls, and a board of them all. */

import type { BingoView } from "@tapete/sdk/protos/games/v1/bingo";
import { Clock } from "../../board/Seat";
import { useTable } from "../../board/table-context";
import { bingo } from "../../words/games/bingo";

export const LETTERS = "BINGO";
const RECENT = 4;
const IN_A_COLUMN = 15;

export function LastBalls({ view }: { view: BingoView }) {
  const { info, update } = useTable();
  const { called, balls, columns, jackpotCall } = view;
  const hasJackpot = info.stake > 0 && info.jackpotShare > 0 && called.length <= jackpotCall;
  return (
    <div class="bingo-caller">
      <div class="bingo-clock" data-place="drum">
        {!update.ending && <Clock />}
      </div>
      {called.length ? (
        <ol class="bingo-balls" aria-label={bingo.lastBalls()}>
          {called
            .slice(-RECENT)
            .reverse()
            .map((number) => {
              const column = Math.floor((number - 1) / IN_A_COLUMN);
              return (
                <li key={number} class={`hue-${column}`} data-piece={`ball-${number}`} data-from="drum">
                  {columns === LETTERS.length && <small>{LETTERS[column]}</small>}
                  {number}
                </li>
              );
            })}
        </ol>
      ) : (
        <p class="bingo-balls">{bingo.eyesDown()}</p>
      )}
      <p class="bingo-count">
        <b>{bingo.call({ call: called.length, balls })}</b>
        {hasJackpot && bingo.jackpotUntil({ call: jackpotCall })}
      </p>
    </div>
  );
}

export function CalledBoard({ view: { balls, called } }: { view: BingoView }) {
  const numbers = called.toSorted((one, other) => one - other).join(", ");
  return (
    <div
      class={`bingo-called of-${balls}`}
      role="img"
      aria-label={bingo.called({ count: called.length, numbers })}
    >
      {Array.from({ length: balls }, (_, index) => index + 1).map((number) => (
        <span
          key={number}
          class={number === called.at(-1) ? "out last" : called.includes(number) ? "out" : ""}
        >
          {number}
        </span>
      ))}
    </div>
  );
}
