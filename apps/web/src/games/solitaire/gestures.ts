/** From touches and drags to moves. A card that can go to just one place goes there at a touch. */

import type { SolitaireView } from "@tapete/sdk/protos/games/v1/solitaire";
import { useEffect, useState } from "preact/hooks";
import type { BoardProps } from "../../board/game";
import { useDragging } from "../parts/dragging";

const FINISH_STEP_MS = 220;

export type Gestures = ReturnType<typeof useGestures>;

/** Piles are named as in moves: `w`, `t1` to `t7`, and `f`. */
export function useGestures({ view, moves, play }: BoardProps<SolitaireView>) {
  const [picked, setPicked] = useState<{ pile: string; card: string; at: number }>();
  const chosen = picked?.at === view.moves ? picked : undefined;
  const choices = moves.all.length ? view.choices : [];
  const targetsOf = (card?: string) =>
    choices.filter(({ cards }) => cards[0] === card).map(({ target }) => target);
  const move = (source: string, target: string) => {
    setPicked(undefined);
    play(`move ${source} ${target}`);
  };

  /** `card` is undefined for an empty pile or a foundation. */
  const touch = (pile: string, card?: string) => {
    const targets = card ? targetsOf(card) : [];
    if (chosen && card === chosen.card) return setPicked(undefined);
    // A move that cannot be made is sent all the same, for its refusal, unless the touch can mean something else.
    const isAimedAt = chosen && pile !== chosen.pile && pile !== "w" && !targets.length;
    if (chosen && (isAimedAt || targetsOf(chosen.card).includes(pile))) return move(chosen.pile, pile);
    if (targets.length === 1) return move(pile, `${targets[0]}`);
    setPicked(card ? { pile, card, at: view.moves } : undefined);
  };

  const onPointerDown = useDragging(
    ({ piece, target }) => {
      const [source = "", card] = piece.split(" ");
      if (source !== target) move(source, target);
      return targetsOf(card).includes(target);
    },
    (piece) => [
      ...(piece.parentElement?.querySelectorAll<HTMLElement>(`[data-drag="${piece.dataset.drag}"] ~ *`) ??
        []),
    ],
  );
  return { chosen: chosen?.card, targetsOf, touch, onPointerDown };
}

/** Once nothing is hidden the game cannot be lost. Gives the function that plays it out, while that can be done. */
export function useFinishing({ view, moves, play }: BoardProps<SolitaireView>): (() => void) | undefined {
  const [isFinishing, setIsFinishing] = useState(false);
  const isOpen = !view.stock && !view.waste && view.columns.every(({ faceDown }) => !faceDown);
  const source = isOpen ? moves.values("move").find((pile) => moves.has("move", pile, "f")) : undefined;
  useEffect(() => {
    const timer =
      isFinishing && source ? setTimeout(() => play(`move ${source} f`), FINISH_STEP_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isFinishing, source, view.moves]);
  return source && !isFinishing ? () => setIsFinishing(true) : undefined;
}
