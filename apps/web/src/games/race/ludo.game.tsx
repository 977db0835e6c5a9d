import type { LudoView } from "@tapete/sdk/protos/games/v1/ludo";
import type { Game } from "../../board/game";
import { race } from "../../words/games/race";
import type { Roll } from "./Dice";
import { LUDO_PROPORTIONS, LudoArt } from "./LudoArt";
import { RaceEnding, RaceTable } from "./RaceTable";
import type { Race } from "./race";

const LUDO: Race = { kind: "piece", proportions: LUDO_PROPORTIONS, Art: LudoArt };

/** Of a double, the first die is spent first. */
function rollOf({ dice: [first = 0, second = 0], unspent, bonus }: LudoView): Roll {
  const isFirstLeft = first === second ? unspent.length === 2 : unspent.includes(first);
  const dice = [
    { pips: first, isSpent: !isFirstLeft },
    { pips: second, isSpent: !unspent.includes(second) },
  ];
  return { dice, bonus };
}

export default {
  Board: (props) => {
    const { bonus, unspent, doubles } = props.view;
    return (
      <RaceTable
        {...props}
        race={LUDO}
        roll={rollOf(props.view)}
        moveOf={(piece) => `move ${piece} ${bonus || unspent[0] || 1}`}
        warning={doubles ? race.doubles({ doubles }) : undefined}
      />
    );
  },
  Why: ({ view }) => <RaceEnding race={LUDO} view={view} />,
} satisfies Game<LudoView>;
