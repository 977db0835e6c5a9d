/** The board with its pieces, and an outline wherever one of the player's may go. */

import type { GameEvent } from "@tapete/sdk";
import { RaceArea } from "@tapete/sdk/protos/games/v1/race";
import { Piece } from "../../board/controls";
import { useTable } from "../../board/table-context";
import { race as said } from "../../words/games/race";
import type { Layout, Place, Point } from "./layout";
import type { Race, RaceView, Turn } from "./race";
import { Token } from "./Token";
import { useWalking } from "./walking";

interface Standing {
  seat: number;
  piece: number;
  place: Place;
  /** Set for an outline: the move that puts the piece there. */
  move?: string;
}

interface Props {
  race: Race;
  layout: Layout;
  view: RaceView;
  events: GameEvent[];
  turn: Turn;
}

export function Track({ race: { kind, Art }, layout, view, events, turn }: Props) {
  const { seat: own, names } = useTable();
  const pieces: Standing[] = view.pieces.flatMap(({ places }, seat) =>
    places.map((place, piece) => ({ seat, piece, place })),
  );
  const outlines: Standing[] = turn.choices.flatMap(({ move, piece, to }) =>
    to && own !== undefined ? { seat: own, piece, place: to, move } : [],
  );
  const spotOf = (standing: Standing): Point => {
    const { seat, piece, place, move } = standing;
    const sharing = [...pieces, ...outlines].filter((other) => isOnSameSquare(standing, other));
    const room = layout.proportions.squareWidth - 1;
    const gap = sharing.length > 2 ? room * 0.8 : room;
    const aside = gap * (sharing.indexOf(standing) - (sharing.length - 1) / 2);
    return layout[move ? "landing" : "spot"](seat, piece, place, aside);
  };
  const holder = useWalking(events, layout, (seat, piece) =>
    spotOf(pieces.find((each) => each.seat === seat && each.piece === piece) as Standing),
  );
  const styleOf = (standing: Standing) => {
    const [x, y] = spotOf(standing);
    return { "--x": x, "--y": y };
  };
  const where = ({ area, square }: Place) =>
    said.place({
      kind,
      square,
      area: RaceArea[area],
      isSafe: area === RaceArea.TRACK && layout.board.safe.includes(square),
    });
  const { width } = layout;

  return (
    <div class="race-stage">
      <div class="race-board" ref={holder} style={{ "--squares": width }}>
        <svg class="race-art" viewBox={`${-width / 2} ${-width / 2} ${width} ${width}`} aria-hidden="true">
          <Art layout={layout} />
        </svg>
        {pieces.map((standing) => {
          const { seat, piece, place } = standing;
          const area = RaceArea[place.area].toLowerCase();
          const side = layout.sideOf(seat);
          return (
            <div
              key={`${seat}-${piece}`}
              class={`race-spot at-${area}`}
              style={styleOf(standing)}
              data-walker={`${seat}-${piece}`}
            >
              {seat === own ? (
                <Piece
                  name={said.own({ kind, piece: piece + 1, place: where(place) })}
                  isLit={turn.canMove(piece)}
                  isChosen={turn.chosen === piece || undefined}
                  onTouch={() => turn.touch(piece)}
                >
                  <Token {...{ side, kind, piece }} />
                </Piece>
              ) : (
                <span role="img" aria-label={`${names[seat]}: ${where(place)}`}>
                  <Token {...{ side, kind }} />
                </span>
              )}
            </div>
          );
        })}
        {outlines.map((standing) => {
          const { seat, piece, place, move = "" } = standing;
          const isOverRival = pieces.some((other) => other.seat !== seat && isOnSameSquare(standing, other));
          return (
            <div
              key={move}
              class={`race-spot outline ${isOverRival ? "over-rival" : ""}`}
              style={styleOf(standing)}
            >
              <Piece
                name={said.goTo({ kind, piece: piece + 1, place: where(place) })}
                isLit
                onTouch={() => turn.play(move)}
              >
                <Token side={layout.sideOf(seat)} piece={piece} />
              </Piece>
            </div>
          );
        })}
      </div>
    </div>
  );
}

function isOnSameSquare(one: Standing, other: Standing): boolean {
  const { area, square } = one.place;
  const isShared = area === RaceArea.TRACK || one.seat === other.seat;
  return isShared && area === other.place.area && square === other.place.square;
}
