import type { TuteView } from "@tapete/sdk/protos/games/v1/tute";
import { Fact } from "../../board/Felt";
import type { Game } from "../../board/game";
import { tricks } from "../../words/games/tricks";
import { CardLine } from "./Declared";
import { PACK, SpanishActions, TricksAndMarriages } from "./spanish-parts";
import { TrickEnding, TrickTable, Trumps } from "./TrickTable";

export default {
  Board: (props) => (
    <TrickTable
      {...props}
      pack={PACK}
      facts={
        <>
          <Trumps pack={PACK} suit={props.view.trump} />
          <Fact name={tricks.target()}>{props.view.target}</Fact>
        </>
      }
      actions={<SpanishActions {...props} />}
      noteOf={(seat) => <TricksAndMarriages view={props.view} seat={seat} />}
    />
  ),
  Why: ({ view }) =>
    view.tute ? (
      <>
        <p>{tricks.wonByTute()}</p>
        <div class="declared">
          <CardLine pack={PACK} cards={view.tute.cards} />
        </div>
      </>
    ) : (
      <TrickEnding view={view} rule={tricks.reached({ target: view.target })} />
    ),
} satisfies Game<TuteView>;
