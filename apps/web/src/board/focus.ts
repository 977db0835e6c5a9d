import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

/**
 * When a move takes away the control that a keyboard was on, the focus goes to the nearest part round it, such as
 * the hand. It never goes to another control, which a second press would play.
 */
export function useKeptFocus(root: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    const board = root.current;
    if (!board) return;
    let path: HTMLElement[] = [];
    const note = (event: Event) => {
      const isKeyed = (event.target as Element).matches(":focus-visible");
      path = isKeyed ? event.composedPath().filter((each) => each instanceof HTMLElement) : [];
    };
    const observer = new MutationObserver(() => {
      if (path[0]?.isConnected || document.activeElement !== document.body) return;
      const nearest = path.find((each) => each.isConnected && each.matches("section"));
      nearest?.setAttribute("tabindex", "-1");
      nearest?.focus({ preventScroll: true });
    });
    board.addEventListener("focusin", note);
    observer.observe(board, { childList: true, subtree: true });
    return () => observer.disconnect();
  }, []);
}
