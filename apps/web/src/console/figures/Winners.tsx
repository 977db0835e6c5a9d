import { FigureService } from "@tapete/sdk/protos/v1/figures";
import { useState } from "preact/hooks";
import { Loaded } from "../../ui/Loaded";
import { number } from "../../words";
import { figures } from "../../words/console/figures";
import { shared } from "../../words/console/parts";
import { dayName, monthName } from "../parts/formats";
import { Input } from "../parts/Input";
import { gain, Panel } from "../parts/layout";
import { PlayerLink } from "../parts/links";
import { useRead } from "../parts/reading";
import { PagedTable } from "../parts/Table";
import { client } from "../session";
import { CsvButton } from "./csv";

/** Those of the range's last day, or of that day's month. */
export function Winners({ game, lastDay }: { game: string; lastDay: string }) {
  const [span, setSpan] = useState("month");
  const period = span === "day" ? lastDay : lastDay.slice(0, 7);
  const found = useRead(
    () => client.call(FigureService.method.listWinners, { period, game, most: 200 }),
    [period, game],
  );
  const choices = Object.entries({ month: monthName(lastDay), day: dayName(lastDay) });
  return (
    <Panel
      title={figures.winners()}
      about={figures.aboutWinners()}
      actions={
        <>
          <Input field={{ label: figures.period(), choices }} text={span} onText={setSpan} />
          <CsvButton
            name={`winners_${game && `${game}_`}${period}`}
            rows={found.value?.winners ?? []}
            fields={["playerId", "displayName", "matches", "net"]}
          />
        </>
      }
    >
      <Loaded from={found}>
        {({ winners }) => (
          <PagedTable
            open={async function* () {
              yield* winners;
            }}
            keys={[winners]}
            atFirst={10}
            empty={figures.noWinners()}
            columns={[
              [
                shared.player(),
                ({ playerId, displayName }) => <PlayerLink id={playerId} name={displayName} />,
                "prose",
              ],
              [figures.matches(), ({ matches }) => number(matches), "figure"],
              [shared.net(), ({ net }) => gain(net), "figure"],
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}
