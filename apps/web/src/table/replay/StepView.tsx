/** One step of a replay: what happened, the board, and the controls. */

import "../TableScreen.css";
import "./Replay.css";
import { words } from "../../words";
import { history } from "../../words/history";
import { FrameView } from "../FrameView";
import { namesAt, newsOf } from "../frames";
import { Result } from "../Result";
import { ReplayControls } from "./ReplayControls";
import type { Recording } from "./steps";

interface Props {
  recording: Recording;
  index: number;
  goTo(index: number): void;
}

export function StepView({ recording, index, goTo }: Props) {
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
