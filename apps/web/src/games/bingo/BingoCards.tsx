/** The player's cards. A number that has been called is lit until it is marked. */

import type { BingoView } from "@tapete/sdk/protos/games/v1/bingo";
import { Piece } from "../../board/controls";
import type { BoardProps } from "../../board/game";
import { bingo } from "../../words/games/bingo";
import { LETTERS } from "./Balls";

const STAR = "M0-9l2.6 5.9 6.4.6-4.8 4.3 1.4 6.3L0 4.8l-5.6 3.3 1.4-6.3L-9-2.5l6.4-.6z";

export function BingoCards({ view, moves, play }: BoardProps<BingoView>) {
  const { cards, rows, columns, marked } = view;
  const isSquare = rows === columns;
  const across = isSquare && cards.length > 1 ? 2 : 1;
  const hasLetters = columns === LETTERS.length;
  const style = {
    "--columns": columns,
    "--rows": rows + (hasLetters ? 0.6 : 0),
    "--across": across,
    "--down": Math.ceil(cards.length / across),
  };
  const square = (number: number, place: number) => {
    if (!number) return <Blank key={`blank-${place}`} isFree={isSquare} />;
    const isMarked = marked.includes(number);
    return (
      <Piece
        key={number}
        class={isMarked ? "marked" : ""}
        name={isMarked ? bingo.marked({ number }) : String(number)}
        isLit={moves.has("mark", number)}
        onTouch={() => play(`mark ${number}`)}
      >
        {number}
      </Piece>
    );
  };
  return (
    <div class="bingo-cards" style={style}>
      {cards.map(({ numbers, lacking }, index) => (
        <section key={index} class={`bingo-card hue-${index}`} aria-label={bingo.card({ card: index + 1 })}>
          <p>{bingo.lacking({ lacking })}</p>
          <div class="bingo-squares">
            {hasLetters &&
              [...LETTERS].map((letter) => (
                <b key={letter} aria-hidden="true">
                  {letter}
                </b>
              ))}
            {numbers.map(square)}
          </div>
        </section>
      ))}
    </div>
  );
}

function Blank({ isFree }: { isFree: boolean }) {
  return (
    <span class="bingo-blank">
      {isFree && (
        <svg viewBox="-12 -12 24 24" role="img" aria-label={bingo.free()}>
          <path d={STAR} />
        </svg>
      )}
    </span>
  );
}
