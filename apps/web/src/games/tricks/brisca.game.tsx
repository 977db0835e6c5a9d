import type { BriscaView } from "@tapete/sdk/protos/games/v1/brisca";
import type { Game } from "../../board/game";
import { tricks } from "../../words/games/tricks";
import { FaceUpTrump, PACK, SpanishActions } from "./spanish-parts";
import { TrickTable, Trumps } from "./TrickTable";

export default {
  Board: (props) => (
    <TrickTable
      {...props}
      pack={PACK}
      facts={<Trumps pack={PACK} suit={props.view.trump} />}
      actions={<SpanishActions {...props} />}
    >
      <FaceUpTrump {...props} />
    </TrickTable>
  ),
  Why: () => <p>{tricks.mostPoints()}</p>,
} satisfies Game<BriscaView>;
