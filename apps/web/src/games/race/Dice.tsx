/** The latest roll. Where a chosen piece can spend either die, the dice are touched to say which. */

import { Piece } from "../../board/controls";
import { race } from "../../words/games/race";
import type { Turn } from "./race";

export interface Roll {
  dice: { pips: number; isSpent: boolean }[];
  /** Steps to spend before any die. */
  bonus?: number;
}

/** By face, the places of its pips on a grid of three by three. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

export function Dice({ dice, bonus, turn }: Roll & { turn: Turn }) {
  return (
    <>
      {dice.map(({ pips, isSpent }, index) => {
        const move = `move ${turn.chosen} ${pips}`;
        const isOffered = turn.choices.some((choice) => choice.move === move);
        return (
          <span key={index} class={`race-die ${isSpent ? "spent" : ""}`}>
            {isOffered ? (
              <Piece name={race.spend({ pips })} isLit onTouch={() => turn.play(move)}>
                <Face pips={pips} />
              </Piece>
            ) : (
              <span role="img" aria-label={race.die({ pips, isSpent })}>
                <Face pips={pips} />
              </span>
            )}
          </span>
        );
      })}
      {bonus ? <b class="race-bonus">+{bonus}</b> : null}
    </>
  );
}

function Face({ pips }: { pips: number }) {
  return (
    <svg viewBox="-2 -2 4 4" aria-hidden="true">
      {PIPS[pips]?.map((place) => (
        <circle key={place} cx={(place % 3) - 1} cy={Math.floor(place / 3) - 1} r=".38" />
      ))}
    </svg>
  );
}
