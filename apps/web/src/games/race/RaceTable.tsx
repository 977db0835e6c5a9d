/** What Ludo and Horses share: the board, each seat beside its corner, and a tray with the dice. */

import "./race.css";
import "./track.css";
import "./tray.css";
import { RaceArea } from "@tapete/sdk/protos/games/v1/race";
import { useState } from "preact/hooks";
import { Action, Piece } from "../../board/controls";
import { type BoardProps, eventsNamed } from "../../board/game";
import { Seat } from "../../board/Seat";
import { useTable } from "../../board/table-context";
import { race as said } from "../../words/games/race";
import { Dice, type Roll } from "./Dice";
import { Layout } from "./layout";
import type { Race, RaceView, Turn } from "./race";
import { Token } from "./Token";
import { Track } from "./Track";

interface Props extends BoardProps<RaceView> {
  race: Race;
  roll: Roll;
  /** A move of this piece by the roll, legal or not. */
  moveOf(piece: number): string;
  /** Said while the player is to roll. */
  warning?: string;
}

export function RaceTable(props: Props) {
  const { race, roll, view, moves, events, play, warning } = props;
  const { seat: own, info, canPlay } = useTable();
  const turn = useTurn(props);
  if (!view.board) return null;
  const { kind } = race;
  const layout = new Layout(view.board, race.proportions, own ?? 0);
  const [thrown] = [...eventsNamed(events, "RaceRolled"), ...eventsNamed(events, "RacePieceMoved")];
  const goal = said.goal({ kind, inPairs: Boolean(info.inPairs) });
  const prompt = turn.chosen === undefined ? said.touchOne({ kind }) : said.touchWhere();
  return (
    <div class={`race of-${kind}s`}>
      {view.pieces.map(({ places }, seat) => {
        const [x, y] = layout.yard(layout.sideOf(seat));
        const home = places.filter(({ area }) => area === RaceArea.HOME).length;
        const note = (
          <>
            <Token side={layout.sideOf(seat)} /> {said.home({ home, all: places.length })}
          </>
        );
        return (
          <div key={seat} class={`race-corner ${y > 0 ? "south" : ""} ${x > 0 ? "east" : ""}`}>
            <Seat seat={seat} score={view.scores[seat]} note={note} />
          </div>
        );
      })}
      <Track {...{ race, layout, view, events, turn }} />
      <div class="race-tray">
        <p>{turn.choices.length ? prompt : (moves.has("roll") && warning) || goal}</p>
        <div class="race-dice" key={view.rolls}>
          {thrown && <Token side={layout.sideOf(thrown.seat)} />}
          <Dice {...roll} turn={turn} />
        </div>
        {canPlay && own !== undefined && (
          <div class="race-controls">
            {turn.choices.length ? (
              view.pieces[own]?.places.map((_, piece) => (
                <Piece
                  key={piece}
                  name={said.move({ kind, piece: piece + 1 })}
                  isLit={turn.canMove(piece)}
                  isChosen={turn.chosen === piece || undefined}
                  onTouch={() => turn.touch(piece)}
                >
                  <Token side={layout.sideOf(own)} {...{ kind, piece }} />
                </Piece>
              ))
            ) : (
              <Action isMain disabled={!moves.has("roll")} onTouch={() => play("roll")}>
                {said.roll({ dice: roll.dice.length })}
              </Action>
            )}
          </div>
        )}
      </div>
    </div>
  );
}

/** A piece that can go one way goes at a touch. One that can go two ways is chosen first. */
function useTurn({ view, moves, play, moveOf }: Props): Turn {
  const { seat: own = -1, update } = useTable();
  const [touched, setTouched] = useState<{ piece: number; seq: bigint }>();
  const offered = moves.all.length ? view.choices : [];
  const isOutside = (piece: number) => view.pieces[own]?.places[piece]?.area === RaceArea.OUTSIDE;
  const choicesOf = (piece: number) =>
    offered.filter((choice) => (choice.move === "enter" ? isOutside(piece) : choice.piece === piece));
  const isAlone = offered.length > 1 && offered.every(({ piece }) => piece === offered[0]?.piece);
  const chosen = isAlone ? offered[0]?.piece : touched?.seq === update.seq ? touched.piece : undefined;
  return {
    chosen,
    play,
    choices: chosen === undefined ? offered : choicesOf(chosen),
    canMove: (piece) => choicesOf(piece).length > 0,
    touch(piece) {
      const [first, second] = choicesOf(piece);
      if (second) setTouched(piece === chosen ? undefined : { piece, seq: update.seq });
      else play(first?.move ?? (isOutside(piece) ? "enter" : moveOf(piece)));
    },
  };
}

/** For `Game.Why`. A match can also end at the limit on rolls. */
export function RaceEnding({ race: { kind }, view }: { race: Race; view: RaceView }) {
  const { info, update } = useTable();
  const isHome = (seat: number) => view.pieces[seat]?.places.every(({ area }) => area === RaceArea.HOME);
  const rule = update.ending?.winners.every(isHome)
    ? said.goal({ kind, inPairs: Boolean(info.inPairs) })
    : said.furthest();
  return (
    <p>
      {rule} {said.scoring()}
    </p>
  );
}
