import type { GuinyotView } from "@tapete/sdk/protos/games/v1/guinyot";
import { Fact } from "../../board/Felt";
import type { Game } from "../../board/game";
import { tricks } from "../../words/games/tricks";
import { FaceUpTrump, GUINYOT_PACK, SpanishActions, TricksAndMarriages } from "./spanish-parts";
import { TrickEnding, TrickTable, Trumps } from "./TrickTable";

export default {
  Board: (props) => (
    <TrickTable
      {...props}
      pack={GUINYOT_PACK}
      facts={
        <>
          <Trumps pack={GUINYOT_PACK} suit={props.view.trump} />
          <Fact name={tricks.target()}>{props.view.target}</Fact>
        </>
      }
      actions={<SpanishActions {...props} />}
      noteOf={(seat) => <TricksAndMarriages view={props.view} seat={seat} />}
    >
      <FaceUpTrump {...props} />
      {!props.view.faceUp && <p class="corner-note">{tricks.strict()}</p>}
    </TrickTable>
  ),
  Why: ({ view }) => <TrickEnding view={view} rule={tricks.reached({ target: view.target })} />,
} satisfies Game<GuinyotView>;
