import type { RemigioView } from "@tapete/sdk/protos/games/v1/remigio";
import { frenchPack } from "../../art/french";
import type { Game } from "../../board/game";
import { limitRule } from "../parts/PenaltyTable";
import { MeldTable } from "./MeldTable";
import { Showdown } from "./Showdown";

const RANKS = "a 2 3 4 5 6 7 8 9 10 j q k";
const RULES = {
  pack: frenchPack(RANKS),
  ladder: [...RANKS.split(" "), "a"],
  wild: "jk",
  wildPoints: 20,
  largestSet: 12,
};

export default {
  Board: (props) => <MeldTable {...props} rules={RULES} />,
  Why: ({ view }) => (
    <>
      {view.standing && <p>{limitRule(view.standing, view.scores.length)}</p>}
      <Showdown pack={RULES.pack} view={view} />
    </>
  ),
} satisfies Game<RemigioView>;
