import type { HorsesView } from "@tapete/sdk/protos/games/v1/horses";
import type { Game } from "../../board/game";
import { HORSES_PROPORTIONS, HorsesArt } from "./HorsesArt";
import { RaceEnding, RaceTable } from "./RaceTable";
import type { Race } from "./race";

const HORSES: Race = { kind: "horse", proportions: HORSES_PROPORTIONS, Art: HorsesArt };

export default {
  Board: (props) => (
    <RaceTable
      {...props}
      race={HORSES}
      roll={{ dice: [{ pips: props.view.die, isSpent: props.view.toRoll }] }}
      moveOf={(horse) => `move ${horse}`}
    />
  ),
  Why: ({ view }) => <RaceEnding race={HORSES} view={view} />,
} satisfies Game<HorsesView>;
