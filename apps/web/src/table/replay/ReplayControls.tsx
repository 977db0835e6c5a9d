/** The buttons, the slider and the keys that move through a replay. */

import { useEffect, useState } from "preact/hooks";
import { history } from "../../words/history";

const STEP_MS = 800;
const SIGNS = {
  first: "M6 5v14M18 5l-8 7 8 7z",
  back: "M15 5l-7 7 7 7",
  play: "M7 5l12 7-12 7z",
  pause: "M8 5v14M16 5v14",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7z",
};

interface Props {
  index: number;
  count: number;
  /** How long this step needs, if that is longer than most. */
  lookMs: number;
  goTo(index: number): void;
}

export function ReplayControls({ index, count, lookMs, goTo }: Props) {
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const isPlaying = wantsToPlay && index < count - 1;
  const stopAt = (wanted: number) => {
    setWantsToPlay(false);
    goTo(wanted);
  };
  useEffect(() => {
    const timer = isPlaying ? setTimeout(() => goTo(index + 1), Math.max(STEP_MS, lookMs)) : undefined;
    return () => clearTimeout(timer);
  }, [isPlaying, index]);
  useEffect(() => {
    const onKey = ({ key, target, altKey }: KeyboardEvent) => {
      const wanted = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: count - 1 }[key];
      const isTaken = altKey || (target instanceof Element && target.closest("[type=range], select, dialog"));
      if (wanted !== undefined && !isTaken) stopAt(wanted);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
  const control = (name: keyof typeof SIGNS, act: () => void) => (
    <button type="button" class="button" aria-label={history[name]()} onClick={act}>
      <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
        <path d={SIGNS[name]} />
      </svg>
    </button>
  );
  const play = () => {
    if (index === count - 1) goTo(0);
    setWantsToPlay(!isPlaying);
  };
  return (
    <div class="replay-controls">
      <input
        type="range"
        max={count - 1}
        value={index}
        aria-label={history.position()}
        aria-valuetext={history.step({ step: index + 1, steps: count })}
        onInput={({ currentTarget }) => stopAt(currentTarget.valueAsNumber)}
      />
      {control("first", () => stopAt(0))}
      {control("back", () => stopAt(index - 1))}
      {control(isPlaying ? "pause" : "play", play)}
      {control("forward", () => stopAt(index + 1))}
      {control("last", () => stopAt(count - 1))}
    </div>
  );
}
