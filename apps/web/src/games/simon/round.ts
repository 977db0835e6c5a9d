/** The two halves of a round: showing the sequence, and taking the player's presses. */

import type { SimonView } from "@tapete/sdk/protos/games/v1/simon";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { BoardProps } from "../../board/game";
import { useTable } from "../../board/table-context";
import { type Colour, sound } from "./pads";

const PAUSE_MS = 900;
/** Of each colour's time. The rest is dark, so that the same colour twice is seen as two. */
const LIT_SHARE = 0.7;
const LEAST_TO_PRESS_MS = 2500;
const FASTEST = 0.3;
const RETRY_MS = 500;

interface Showing {
  /** Counts from 1. It is 0 in the pause before the first. */
  step: number;
  colour?: Colour;
}

/** Undefined once the sequence has been shown. It is hurried if the clock is short, as after a reload. */
export function useShowing({ sequence, pressed, colourMilliseconds }: SimonView): Showing | undefined {
  const { update, now } = useTable();
  const round = pressed || update.ending ? 0 : sequence.length;
  const [shown, setShown] = useState<Showing & { round: number }>();
  useEffect(() => {
    setShown(undefined);
    if (!round) return;
    const spare = now ? Number(update.deadlineMs) - now() - LEAST_TO_PRESS_MS : Infinity;
    const pace = Math.max(FASTEST, Math.min(1, spare / (PAUSE_MS + round * colourMilliseconds)));
    const at = (steps: number, act: () => void) =>
      setTimeout(act, pace * (PAUSE_MS + steps * colourMilliseconds));
    const timers = (sequence as Colour[]).flatMap((colour, index) => [
      at(index, () => {
        setShown({ round, step: index + 1, colour });
        sound(colour, pace * colourMilliseconds * LIT_SHARE);
      }),
      at(index + LIT_SHARE, () => setShown({ round, step: index + 1 })),
    ]);
    return () => timers.forEach(clearTimeout);
  }, [round]);
  if (!round) return undefined;
  if (shown?.round !== round) return { step: 0 };
  return shown.step === round && !shown.colour ? undefined : shown;
}

/**
 * A player presses faster than the server answers, and the table drops a move that equals an unanswered one. So
 * presses wait here, and each is offered, until it is taken, once the view shows the one before.
 */
export function usePresses({ view: { sequence, pressed }, moves, play }: BoardProps<SimonView>) {
  const round = sequence.length;
  const [queue, setQueue] = useState({ round, first: pressed, colours: [] as Colour[] });
  const waitingIn = (kept: typeof queue) =>
    kept.round === round ? kept.colours.slice(pressed - kept.first) : [];
  const waiting = waitingIn(queue);
  const next = moves.has("press") ? waiting[0] : undefined;
  useLayoutEffect(() => {
    if (!next) return;
    const send = () => play(`press ${next}`);
    const timer = setInterval(send, RETRY_MS);
    send();
    return () => clearInterval(timer);
  }, [round, pressed, next]);
  return {
    count: pressed + waiting.length,
    add: (colour: Colour) =>
      setQueue((kept) => ({
        round,
        first: pressed,
        colours: [...waitingIn(kept), colour].slice(0, round - pressed),
      })),
  };
}
