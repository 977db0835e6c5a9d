import { tournamentOf } from "@tapete/sdk";
import { EndKind, type MatchEnded } from "@tapete/sdk/protos/v1/events";
import { useState } from "preact/hooks";
import { gameName } from "../../session/offers";
import { StepView } from "../../table/replay/StepView";
import { fetchRecording } from "../../table/replay/steps";
import { Loaded, useLoad } from "../../ui/Loaded";
import { number } from "../../words";
import { match } from "../../words/console/matches";
import { shared } from "../../words/console/parts";
import { history } from "../../words/history";
import { table } from "../../words/table";
import { at, Facts, Panel, Screen, tag } from "../parts/layout";
import { client } from "../session";
import { Seats } from "./Seats";

export function EndedMatch({ ended }: { ended: MatchEnded }) {
  const { tableId, game, kind, voidReason, stake, rake, jackpotShare, openedMs, endedMs } = ended;
  const isFinished = kind === EndKind.FINISHED;
  const tournament = tournamentOf(tableId);
  return (
    <Screen title={gameName(game)}>
      <Facts
        facts={[
          [shared.id(), <code key="id">{tableId}</code>],
          [shared.state(), tag(isFinished ? match.finished() : match.voided())],
          [match.table(), ended.private ? match.private() : match.public()],
          [
            history.tournament(),
            tournament && <a href={`/console/tournaments/${tournament}`}>{tournament}</a>,
          ],
          [match.began(), at(openedMs)],
          [match.ended(), at(endedMs)],
          [shared.stake(), number(stake)],
          [shared.rake(), rake > 0 && number(rake)],
          [match.toJackpot(), jackpotShare > 0 && number(jackpotShare)],
        ]}
      />
      {!isFinished && <p class="callout">{table.voidReason({ why: voidReason })}</p>}
      <div class="match">
        <Seats ended={ended} />
        <Panel title={match.replay()}>
          <OpenReplay tableId={tableId} />
        </Panel>
      </div>
    </Screen>
  );
}

function OpenReplay({ tableId }: { tableId: string }) {
  const [index, setIndex] = useState(0);
  const loaded = useLoad((stop) => fetchRecording(client, tableId, true, stop), [tableId]);
  const goTo = (wanted: number) => loaded.value?.steps[wanted] && setIndex(wanted);
  return (
    <Loaded from={loaded}>
      {(recording) => (
        <div class="replay-board">
          <StepView {...{ recording, index, goTo }} />
        </div>
      )}
    </Loaded>
  );
}
