import "./solitaire.css";
import { SolitaireEnding, type SolitaireView } from "@tapete/sdk/protos/games/v1/solitaire";
import { Stock } from "../../board/cards";
import { Action, Piece } from "../../board/controls";
import { Fact } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { Clock } from "../../board/Seat";
import { useTable } from "../../board/table-context";
import { solitaire } from "../../words/games/solitaire";
import { LastMove } from "../parts/LastMove";
import { useFinishing, useGestures } from "./gestures";
import { Column, Foundation, Waste } from "./piles";

/** In the order of the view's foundations. */
const SUITS = ["c", "d", "h", "s"];
const CARDS = 52;

function Board(props: BoardProps<SolitaireView>) {
  const { view, moves, play, events } = props;
  const { canPlay } = useTable();
  const gestures = useGestures(props);
  const finish = useFinishing(props);
  const canTurnOver = !view.stock && view.waste > 0;
  return (
    <div class="solitaire" onPointerDown={gestures.onPointerDown}>
      <div class="solitaire-bar">
        <div class="seat-face">{!view.ending && <Clock />}</div>
        <dl class="facts">
          <Fact name={solitaire.home()}>{`${view.scores[0]}/${CARDS}`}</Fact>
          <Fact name={solitaire.moves()}>{view.moves}</Fact>
        </dl>
        {finish ? (
          <Action isMain onTouch={finish}>
            {solitaire.finish()}
          </Action>
        ) : (
          canPlay && (
            <LastMove
              label={solitaire.resign()}
              warning={solitaire.resignWarning()}
              onConfirm={() => play("resign")}
            />
          )
        )}
      </div>
      <Piece
        name={canTurnOver ? solitaire.turnOver() : solitaire.draw({ count: view.stock })}
        class="pile stacked"
        isLit={moves.has("draw")}
        onTouch={() => play("draw")}
      >
        {view.stock ? (
          <Stock count={view.stock} />
        ) : (
          <span class="card vacant">
            {canTurnOver && (
              <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
                <path d="M19 12a7 7 0 11-2.5-5.4M17 3v4h-4" />
              </svg>
            )}
          </span>
        )}
      </Piece>
      <Waste {...{ view, gestures }} isDrawn={eventsNamed(events, "SolitaireDrew").length > 0} />
      <div />
      {SUITS.map((suit, index) => (
        <Foundation key={suit} {...{ suit, gestures }} top={view.foundations[index] ?? ""} />
      ))}
      {view.columns.map((column, index) => (
        <Column key={index} number={index + 1} {...{ column, gestures }} />
      ))}
    </div>
  );
}

const LOSSES: Partial<Record<SolitaireEnding, () => string>> = {
  [SolitaireEnding.RESIGNED]: solitaire.resigned,
  [SolitaireEnding.BLOCKED]: solitaire.blocked,
  [SolitaireEnding.MOVE_LIMIT]: solitaire.moveLimit,
  [SolitaireEnding.LATE]: solitaire.late,
};

function Why({ view: { ending, moves } }: { view: SolitaireView }) {
  if (ending === SolitaireEnding.WON) return <p>{solitaire.won({ moves })}</p>;
  return (
    <p>
      {LOSSES[ending]?.()} {solitaire.score()}
    </p>
  );
}

export default { Board, Why } satisfies Game<SolitaireView>;
