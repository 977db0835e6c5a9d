import { tournaments } from "@tapete/sdk";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { go } from "../../session/navigation";
import { LongList } from "../../ui/LongList";
import { lobby } from "../../words/screens/lobby";
import { cups } from "../../words/screens/tournaments";
import { Choice } from "../lobby/fields";
import { TournamentLine } from "./TournamentLine";

export default function Tournaments({ query }: { query: { past?: string } }) {
  const over = query.past !== undefined;
  return (
    <Page title={lobby.tournaments()}>
      <div class="lobby-narrow">
        <Choice
          label={cups.show()}
          hidesLabel
          among={[false, true]}
          name={(isOver) => (isOver ? cups.over() : cups.coming())}
          value={over}
          onChange={(isOver) => go(isOver ? "/tournaments?past" : "/tournaments", { replace: true })}
        />
      </div>
      <LongList
        open={() => tournaments(client, { over })}
        keys={[over]}
        empty={over ? cups.noneOver() : lobby.noTournaments()}
      >
        {(found) => (
          <div class="lobby-cards">
            {found.map((each) => (
              <TournamentLine key={each.id} tournament={each} />
            ))}
          </div>
        )}
      </LongList>
    </Page>
  );
}
