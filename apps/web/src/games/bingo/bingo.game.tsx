/** Bingo 90, 75 and 60, which differ only in what the view says of their balls and cards. */

import "./bingo.css";
import "./balls.css";
import "./cards.css";
import "./standings.css";
import type { BingoView } from "@tapete/sdk/protos/games/v1/bingo";
import { useState } from "preact/hooks";
import type { BoardProps, Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { bingo } from "../../words/games/bingo";
import { CalledBoard, LastBalls } from "./Balls";
import { BingoCards } from "./BingoCards";
import { BingoEnding, Nearest, Prizes } from "./standings";

/** With more, a phone shows the called numbers only when asked. */
const MOST_CARDS_BESIDE_BOARD = 2;

function Board(props: BoardProps<BingoView>) {
  const { view, play, isLooking } = props;
  const { canPlay } = useTable();
  const [isBoardAsked, setIsBoardAsked] = useState(false);
  const isCrowded = view.cards.length > MOST_CARDS_BESIDE_BOARD;
  const hasCards = view.cards.length > 0;
  return (
    <div
      class={`bingo ${isCrowded ? "crowded" : ""} ${isBoardAsked ? "asked" : ""} ${hasCards ? "" : "cardless"}`}
    >
      <LastBalls view={view} />
      <Prizes view={view} isLooking={isLooking} />
      {hasCards && <BingoCards {...props} />}
      <CalledBoard view={view} />
      <Nearest view={view} />
      <div class="bingo-switches actions">
        {canPlay && (
          <Switch isOn={view.autoMark} onTouch={() => play(view.autoMark ? "auto off" : "auto on")}>
            {bingo.auto()}
          </Switch>
        )}
        {isCrowded && (
          <Switch class="bingo-ask" isOn={isBoardAsked} onTouch={() => setIsBoardAsked(!isBoardAsked)}>
            {bingo.board()}
          </Switch>
        )}
      </div>
    </div>
  );
}

interface SwitchProps {
  isOn: boolean;
  onTouch(): void;
  class?: string;
  children: string;
}

function Switch({ isOn, onTouch, class: kind = "", children }: SwitchProps) {
  return (
    <button
      type="button"
      class={`button bingo-switch ${kind}`}
      role="switch"
      aria-checked={isOn}
      onClick={onTouch}
    >
      {children}
    </button>
  );
}

export default { Board, Why: BingoEnding } satisfies Game<BingoView>;
