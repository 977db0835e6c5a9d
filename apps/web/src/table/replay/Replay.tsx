/** Going through a finished match step by step, on the board that it was played on. */

import type { Client } from "@tapete/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { gameName } from "../../session/offers";
import { useTitle } from "../../ui/brand";
import { Icon } from "../../ui/Icon";
import { Loaded, useLoad } from "../../ui/Loaded";
import { history } from "../../words/history";
import { StepView } from "./StepView";
import { fetchRecording } from "./steps";

interface Props {
  client: Client;
  tableId: string;
  /** The URL of the list that it is from. */
  back: string;
  /** More to do with this match. */
  children?: ComponentChildren;
}

export function Replay({ client, tableId, back, children }: Props) {
  const [openHands, setOpenHands] = useState(false);
  // By the log's numbers, since showing every hand can add steps.
  const [place, setPlace] = useState({ seq: 0n, later: 0 });
  const loaded = useLoad((stop) => fetchRecording(client, tableId, openHands, stop), [tableId, openHands]);
  const [game, setGame] = useState("");
  useEffect(() => setGame(loaded.value?.info.game ?? game), [loaded.value]);
  const title = [game && gameName(game), history.replay()].filter(Boolean).join(" · ");
  useTitle(title);
  const isFull = (loaded.value?.info.seats.length ?? 0) > 4;
  return (
    <div class={`table-screen replay ${isFull ? "full" : ""}`}>
      <header class="table-bar">
        <a class="button plain" href={back} aria-label={history.title()}>
          <Icon name="back" />
        </a>
        <div class="table-title">
          <h1>{title}</h1>
        </div>
        {children}
      </header>
      <main>
        <Loaded from={loaded}>
          {(recording) => {
            const firstAt = (seq: bigint) =>
              recording.steps.findIndex(({ frame }) => frame.update.seq >= seq);
            const goTo = (index: number) => {
              const seq = recording.steps[index]?.frame.update.seq;
              if (seq !== undefined) setPlace({ seq, later: index - firstAt(seq) });
            };
            return <StepView recording={recording} index={firstAt(place.seq) + place.later} goTo={goTo} />;
          }}
        </Loaded>
      </main>
      <label class="open-hands">
        <input type="checkbox" checked={openHands} onChange={() => setOpenHands(!openHands)} />
        {history.openHands()}
      </label>
    </div>
  );
}
