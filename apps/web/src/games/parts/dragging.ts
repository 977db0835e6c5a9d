/**
 * Dragging an element that has `data-drag` onto one that has `data-drop`, by mouse or finger.
 *
 * Meanwhile the first has `data-carried`, and the one under the pointer has `data-over`: `before` or `after` its middle.
 */

import "./dragging.css";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useTable } from "../../board/table-context";

/** A touch that strays less than this is a tap. */
const LEAST_PIXELS = 8;
const MOST_WAIT_MS = 1000;

export interface Drop {
  piece: string;
  target: string;
  isBefore: boolean;
}

/**
 * Gives the `onPointerDown` of an element that holds the pieces. If `onDrop` gives true a move is on its way, and the
 * piece lies where it fell until the next update. `withIt` are the elements that a piece carries along.
 */
export function useDragging(
  onDrop: (drop: Drop) => boolean,
  withIt: (piece: HTMLElement) => HTMLElement[] = () => [],
): (down: PointerEvent) => void {
  const { canPlay, update } = useTable();
  const latest = useRef(onDrop);
  latest.current = onDrop;
  const fallen = useRef<HTMLElement[]>([]);
  useLayoutEffect(() => putBack(fallen.current.splice(0)), [update]);

  return (down) => {
    const piece = (down.target as Element).closest<HTMLElement>("[data-drag]");
    if (!piece || !canPlay || !down.isPrimary || down.button) return;
    const carried = [piece, ...withIt(piece)];
    follow(down, carried, (target) => {
      const { drop = "", over } = target?.dataset ?? {};
      const dropped = { piece: `${piece.dataset.drag}`, target: drop, isBefore: over === "before" };
      if (!target || !latest.current(dropped)) return putBack(carried);
      fallen.current.push(...carried);
      setTimeout(() => putBack(carried.filter((each) => fallen.current.includes(each))), MOST_WAIT_MS);
    });
  };
}

/** `onEnd` is not called for a tap. */
function follow(down: PointerEvent, carried: HTMLElement[], onEnd: (target?: HTMLElement) => void): void {
  const listening = new AbortController();
  const on = (type: `pointer${"move" | "up" | "cancel"}`, listener: (event: PointerEvent) => void) =>
    addEventListener(type, (event) => event.pointerId === down.pointerId && listener(event), {
      signal: listening.signal,
    });
  let isDragging = false;
  let target: HTMLElement | undefined;

  const end = (isDropped: boolean) => {
    listening.abort();
    if (!isDragging) return;
    // A mouse clicks on what it has just let go of.
    const ignoring = new AbortController();
    addEventListener("click", (click) => click.stopPropagation(), { capture: true, signal: ignoring.signal });
    addEventListener("pointerdown", () => ignoring.abort(), { capture: true, signal: ignoring.signal });
    setTimeout(() => ignoring.abort());
    onEnd(isDropped ? target : undefined);
    delete target?.dataset.over;
  };
  on("pointerup", () => end(true));
  on("pointercancel", () => end(false));
  on("pointermove", ({ clientX: x, clientY: y }) => {
    isDragging ||= Math.hypot(x - down.clientX, y - down.clientY) >= LEAST_PIXELS;
    if (!isDragging) return;
    for (const each of carried) {
      each.dataset.carried = "";
      each.style.translate = `${x - down.clientX}px ${y - down.clientY}px`;
    }
    delete target?.dataset.over;
    const under = document.elementsFromPoint(x, y).find((each) => !each.closest("[data-carried]"));
    target = under?.closest<HTMLElement>("[data-drop]") ?? undefined;
    const box = target?.getBoundingClientRect();
    if (target && box) target.dataset.over = x < box.x + box.width / 2 ? "before" : "after";
  });
}

function putBack(carried: HTMLElement[]): void {
  for (const each of carried) {
    delete each.dataset.carried;
    each.style.translate = "";
  }
}
