/** Going through a finished match step by step, on the board that it was played on. */

import { gameName } from "../../session/account";
import "../TableScreen.css";
import "./Replay.css";
import type { Client } from "@tapete/sdk";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useTitle } from "../../ui/brand";
import { Icon } from "../../ui/Icon";
import { Loaded, useLoad } from "../../ui/Loaded";
import { words } from "../../words";
import { history } from "../../words/history";
import { FrameView } from "../FrameView";
import { namesAt, newsOf } from "../frames";
import { Result } from "../Result";
import { ReplayControls } from "./ReplayControls";
import { fetchRecording, type Recording } from "./steps";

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
            return <Steps recording={recording} index={firstAt(place.seq) + place.later} goTo={goTo} />;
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

function Steps({
  recording,
  index,
  goTo,
}: {
  recording: Recording;
  index: number;
  goTo(index: number): void;
}) {
  const { info, people, steps } = recording;
  const step = steps[index];
  if (!step) return <p class="notice">{history.neverBegan()}</p>;
  const { frame, views } = step;
  const news = newsOf(frame.update, info, words.at(info, namesAt(info, people)));
  return (
    <>
      <p class="table-status" role="status">
        <span>{news.join(" ")}</span>
      </p>
      <FrameView {...{ info, people, frame }} openViews={views}>
        {(why) => frame.update.ending && index === steps.length - 1 && <Result why={why} />}
      </FrameView>
      <ReplayControls
        index={index}
        count={steps.length}
        lookMs={frame.isLooking ? frame.update.lookMs : 0}
        goTo={goTo}
      />
    </>
  );
}
