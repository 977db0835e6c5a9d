import "./cinquillo.css";
import type { CinquilloView } from "@tapete/sdk/protos/games/v1/cinquillo";
import { SuitMark } from "../../art/CardFace";
import { spanishPack } from "../../art/spanish";
import { Card, Hand, HeldCards } from "../../board/cards";
import { Piece } from "../../board/controls";
import { Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { capital } from "../../words";
import { cinquillo } from "../../words/games/cinquillo";
import { table } from "../../words/table";

const PACK = spanishPack();
const RANKS = [1, 2, 3, 4, 5, 6, 7, 10, 11, 12];
const OPENER = 5;

function Board(props: BoardProps<CinquilloView>) {
  const { view, moves, play } = props;
  const { seat: own } = useTable();
  const noteOf = (seat: number) => {
    if (view.passed.includes(seat)) return <b class="cinquillo-pass">{cinquillo.passed()}</b>;
    return seat === own ? table.cardCount({ count: view.hand.length }) : "\u00a0";
  };
  return (
    <Felt
      inRow
      seatDetails={(seat) => ({
        isDealer: seat === view.dealer,
        note: noteOf(seat),
        holds: <HeldCards pack={PACK} seat={seat} count={view.scores[seat] ?? 0} />,
      })}
      hand={
        <Hand
          pack={PACK}
          cards={view.hand}
          isLit={(card) => moves.has("play", card)}
          onTouch={(card) => play(`play ${card}`)}
        />
      }
    >
      <div class="cinquillo-rows">
        {Object.keys(PACK.suits).map((suit) => (
          <Row key={suit} {...props} suit={suit} />
        ))}
      </div>
    </Felt>
  );
}

/** A suit's ten places. Those that are open show their rank, and can be touched by whoever holds the card. */
function Row({ view, moves, play, events, suit }: BoardProps<CinquilloView> & { suit: string }) {
  const { words } = useTable();
  const [laid] = eventsNamed(events, "CinquilloCardLaid");
  const isLaid = (index: number) => view.table.includes(`${RANKS[index]}${suit}`);
  const place = (rank: number, index: number) => {
    const code = `${rank}${suit}`;
    if (isLaid(index)) return <Card pack={PACK} code={code} from={laid && `seat-${laid.seat}`} />;
    const isOpen = rank === OPENER || isLaid(index - 1) || isLaid(index + 1);
    const outline = (
      <span class={`card place ${isOpen ? "open" : ""}`} aria-hidden="true">
        {isOpen && rank}
        {isOpen && <SuitMark suit={PACK.suits[suit]} />}
      </span>
    );
    if (!moves.has("play", code)) return outline;
    return (
      <Piece name={cinquillo.lay({ card: words.cards([code]) })} isLit onTouch={() => play(`play ${code}`)}>
        {outline}
      </Piece>
    );
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms
    <div role="group" aria-label={capital(words.suit(suit))}>
      {RANKS.map((rank, index) => (
        <span key={rank} class={`${rank}${suit}` === view.table.at(-1) ? "latest" : ""}>
          {place(rank, index)}
        </span>
      ))}
    </div>
  );
}

export default { Board, Why: () => <p>{cinquillo.why()}</p> } satisfies Game<CinquilloView>;
