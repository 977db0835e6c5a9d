/** Pieces walk their path square by square, and one that is captured waits for the blow before it leaves. */

import type { GameEvent } from "@tapete/sdk";
import { RaceArea } from "@tapete/sdk/protos/games/v1/race";
import { useLayoutEffect, useRef } from "preact/hooks";
import { eventsNamed } from "../../board/game";
import type { Layout, Point } from "./layout";

const STEP_MS = 120;
const LEAP_MS = 350;
const LONGEST_WALK_MS = 750;

/** For the element that holds the pieces, each of which has `data-walker` and is already drawn at its `spotOf`. */
export function useWalking(
  events: GameEvent[],
  layout: Layout,
  spotOf: (seat: number, piece: number) => Point,
) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const send = (seat: number, piece: number, through: Point[], duration: number, delay = 0) => {
      const [endX, endY] = spotOf(seat, piece);
      const frames = [...through, [endX, endY] as const].map(([x, y]) => ({
        translate: `${((x - endX) * 100) / layout.width}cqw ${((y - endY) * 100) / layout.width}cqw`,
        zIndex: delay ? 6 : 7,
        easing: "ease-in-out",
      }));
      const token = holder.current?.querySelector(`[data-walker="${seat}-${piece}"] .race-token`);
      token?.animate(frames, { duration, delay, fill: "backwards" });
    };
    const at = (seat: number, piece: number, step: number) =>
      layout.spot(seat, piece, layout.placeAt(seat, step));

    let walkMs = 0;
    for (const { seat, piece, fromStep, path } of eventsNamed(events, "RacePieceMoved")) {
      walkMs = Math.min(LONGEST_WALK_MS, Math.max(LEAP_MS, path.length * STEP_MS));
      const isPutAside = path.at(-1)?.area === RaceArea.HOME && layout.proportions.finish;
      const hops = (isPutAside ? path : path.slice(0, -1)).map((place) => layout.landing(seat, piece, place));
      send(seat, piece, [at(seat, piece, fromStep), ...hops], walkMs);
    }
    const sentBack = [...eventsNamed(events, "RacePieceCaptured"), ...eventsNamed(events, "RaceThirdDouble")];
    for (const { seat, piece, fromStep } of sentBack) {
      if (piece !== undefined) send(seat, piece, [at(seat, piece, fromStep)], LEAP_MS, walkMs || LEAP_MS);
    }
  }, [events]);
  return holder;
}
