import "./memory.css";
import type { MemoryView } from "@tapete/sdk/protos/games/v1/memory";
import { Piece } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { kittens, memory } from "../../words/games/memory";
import { KITTENS, Kitten, PawPrint } from "./Kitten";

const NAMES = Object.keys(KITTENS) as (keyof typeof KITTENS)[];
/** Width over height, of the room that the cards have. */
const ON_A_PHONE = 0.85;
const ON_A_DESK = 1.7;

/** The grid with the largest cards, or one nearly as good whose last row is full. */
function gridFor(cards: number, shape: number): [columns: number, rows: number] {
  const merit = (columns: number) =>
    Math.min(shape / columns, 1 / Math.ceil(cards / columns)) * (cards % columns ? 1 : 1.1);
  const columns = [4, 5, 6, 7, 8, 9].reduce((best, each) => (merit(each) > merit(best) ? each : best));
  return [columns, Math.ceil(cards / columns)];
}

function nameOf(place: number, kitten = -1): string {
  const name = NAMES[kitten];
  const card = place + 1;
  return name ? memory.faceUp({ card, kitten: kittens[name]() }) : memory.card({ card });
}

function Board({ view, moves, play, events, isLooking }: BoardProps<MemoryView>) {
  const { takenBy, faceUp, scores } = view;
  const [found] = isLooking ? eventsNamed(events, "MemoryPairFound") : [];
  const [narrowColumns, narrowRows] = gridFor(takenBy.length, ON_A_PHONE);
  const [wideColumns, wideRows] = gridFor(takenBy.length, ON_A_DESK);
  const style = {
    "--narrow-columns": narrowColumns,
    "--narrow-rows": narrowRows,
    "--wide-columns": wideColumns,
    "--wide-rows": wideRows,
  };
  const drawn = (taker: number, place: number) => {
    const isFound = found?.places.includes(place);
    if (taker >= 0 && !isFound) return <span key={place} class="memory-gap" />;
    const kitten = isFound ? found?.kitten : faceUp.find((each) => each.place === place)?.kitten;
    return (
      <Piece
        key={place}
        name={nameOf(place, kitten)}
        isLit={moves.has("flip", place)}
        onTouch={() => play(`flip ${place}`)}
      >
        <span
          key={kitten}
          class={`memory-card ${kitten === undefined ? "" : "up"} ${isFound ? "found" : ""}`}
          data-piece={`card-${place}`}
          data-to={isFound ? `seat-${taker}` : undefined}
        >
          {kitten === undefined ? <PawPrint /> : <Kitten kitten={kitten} />}
        </span>
      </Piece>
    );
  };
  return (
    <Felt
      inRow
      facts={<Fact name={memory.left()}>{takenBy.filter((taker) => taker < 0).length / 2}</Fact>}
      seatDetails={(seat) => ({ score: scores[seat] })}
    >
      <div class="memory-cards" style={style}>
        {takenBy.map(drawn)}
      </div>
      <p class="unseen" aria-live="polite">
        {eventsNamed(events, "MemoryFlipped").map(({ card }) => card && nameOf(card.place, card.kitten))}
      </p>
    </Felt>
  );
}

export default { Board, Why: () => <p>{memory.why()}</p> } satisfies Game<MemoryView>;
