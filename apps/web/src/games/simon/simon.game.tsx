import "./simon.css";
import type { SimonView } from "@tapete/sdk/protos/games/v1/simon";
import { useEffect, useState } from "preact/hooks";
import { Piece } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { simon } from "../../words/games/simon";
import { COLOURS, type Colour, PadShape, sound } from "./pads";
import { usePresses, useShowing } from "./round";

const FLASH_MS = 220;

/** A pad lights for a moment when it is pressed. */
function useFlash() {
  const [flash, setFlash] = useState<{ colour: Colour }>();
  useEffect(() => {
    if (!flash) return;
    sound(flash.colour, FLASH_MS);
    const timer = setTimeout(() => setFlash(undefined), FLASH_MS);
    return () => clearTimeout(timer);
  }, [flash]);
  return [flash?.colour, (colour: Colour) => setFlash({ colour })] as const;
}

function Board(props: BoardProps<SimonView>) {
  const { view, moves, events } = props;
  const { canPlay, update } = useTable();
  const length = view.sequence.length;
  const showing = useShowing(view);
  const presses = usePresses(props);
  const [flashing, flash] = useFlash();
  useEffect(() => {
    for (const { colour } of canPlay ? [] : eventsNamed(events, "SimonPressed")) flash(colour as Colour);
  }, [events]);

  const missed = update.ending ? (view.sequence[view.pressed] as Colour | undefined) : undefined;
  const bright = missed ?? showing?.colour ?? flashing;
  const isOpen = !showing && moves.has("press") && presses.count < length;
  const press = (colour: Colour) => {
    if (!isOpen) return; // every press is legal, so a stray one would end the game
    flash(colour);
    presses.add(colour);
  };
  const named = view.sequence.map((colour) => simon[colour as Colour]()).join(", ");
  return (
    <Felt facts={<Fact name={simon.round()}>{length}</Fact>} seatDetails={() => ({ score: view.scores[0] })}>
      <div class="simon">
        {COLOURS.map((colour) => (
          <Piece
            key={colour}
            class={`${colour} ${colour === bright ? "bright" : ""}`}
            name={simon[colour]()}
            isLit={isOpen}
            onTouch={() => press(colour)}
          >
            <PadShape colour={colour} />
          </Piece>
        ))}
        <p class={`simon-hub ${isOpen ? "open" : ""}`}>
          {missed ? simon.itWas() : showing ? simon.watch() : simon.repeat()}
          <span>{bright && <PadShape colour={bright} />}</span>
          <b>
            {showing?.step ?? presses.count}/{length}
          </b>
        </p>
      </div>
      <p class="unseen" aria-live="assertive">
        {showing && simon.sequence({ named })}
      </p>
    </Felt>
  );
}

function Why({ view: { sequence, pressed } }: { view: SimonView }) {
  const colours = sequence as Colour[];
  const missed = colours[pressed];
  return (
    <>
      <p>{missed ? simon.missed({ step: pressed + 1, colour: simon[missed]() }) : simon.whole()}</p>
      <ol class="simon-sequence">
        {colours.map((colour, index) => (
          <li key={index} class={index === pressed ? "missed" : ""}>
            <PadShape colour={colour} />
            <span class="unseen">{simon[colour]()}</span>
          </li>
        ))}
      </ol>
    </>
  );
}

export default { Board, Why } satisfies Game<SimonView>;
