import type { ChinchonView } from "@tapete/sdk/protos/games/v1/chinchon";
import { SuitMark } from "../../art/CardFace";
import { spanishPack } from "../../art/spanish";
import { Fact } from "../../board/Felt";
import type { Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { melds } from "../../words/games/melds";
import { limitRule } from "../parts/PenaltyTable";
import { MeldTable } from "./MeldTable";
import { Showdown } from "./Showdown";

const RANKS = "1 2 3 4 5 6 7 10 11 12";
const RULES = {
  pack: spanishPack(RANKS),
  ladder: RANKS.split(" "),
  wild: "1o",
  wildPoints: 1,
  largestSet: 4,
};

function Wild() {
  return (
    <Fact name={melds.wild()}>
      <span role="img" aria-label={useTable().words.cards([RULES.wild])}>
        1 <SuitMark suit={RULES.pack.suits.o} />
      </span>
    </Fact>
  );
}

function ruleOf({ standing, lastShowdown, scores }: ChinchonView): string {
  if (lastShowdown?.closing === "chinchon") return melds.wonByChinchon();
  return standing ? limitRule(standing, scores.length) : melds.lowestOrCloser();
}

export default {
  Board: (props) => <MeldTable {...props} rules={RULES} facts={<Wild />} />,
  Why: ({ view }) => (
    <>
      <p>{ruleOf(view)}</p>
      <Showdown pack={RULES.pack} view={view} />
    </>
  ),
} satisfies Game<ChinchonView>;
