import type { SpadesView } from "@tapete/sdk/protos/games/v1/spades";
import { bySuitAndRank } from "../../art/CardFace";
import { frenchPack } from "../../art/french";
import { Action } from "../../board/controls";
import { Fact } from "../../board/Felt";
import type { BoardProps, Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { spades, tricks } from "../../words/games/tricks";
import { table } from "../../words/table";
import { TrickEnding, TrickTable, Trumps } from "./TrickTable";

const SEATS = 4;
/** Trumps come last, and the colours still alternate. */
const PACK = { ...frenchPack(), compare: bySuitAndRank("dchs", "2 3 4 5 6 7 8 9 10 j q k a") };

function Board(props: BoardProps<SpadesView>) {
  const { view } = props;
  const { seat: own } = useTable();
  return (
    <TrickTable
      {...props}
      clockwise
      pack={PACK}
      facts={
        <>
          <Trumps pack={PACK} suit={view.trump} />
          <Fact name={tricks.target()}>{view.target}</Fact>
          {own !== undefined && <Fact name={table.us()}>{contractOf(view, own)}</Fact>}
          {own !== undefined && <Fact name={table.them()}>{contractOf(view, own + 1)}</Fact>}
        </>
      }
      noteOf={(seat) => <Progress view={view} seat={seat} />}
      opening={view.bids.length < SEATS && <Bidding {...props} />}
    />
  );
}

/** The tricks that a seat's pair has won, of those that it has bid. */
function contractOf({ bids, tricksWon }: SpadesView, seat: number): string {
  const ofPair = bids.filter((each) => each.seat % 2 === seat % 2);
  const bid = ofPair.reduce((sum, each) => sum + each.tricks, 0);
  const won = ofPair.reduce((sum, each) => sum + (tricksWon[each.seat] ?? 0), 0);
  return ofPair.length ? spades.progress({ won, bid }) : "–";
}

function Progress({ view, seat }: { view: SpadesView; seat: number }) {
  const bid = view.bids.find((each) => each.seat === seat)?.tricks;
  const won = view.tricksWon[seat] ?? 0;
  const bags = view.bags[seat] ?? 0;
  return (
    <>
      {bid !== undefined && <b>{bid ? spades.progress({ won, bid }) : `${spades.nil()} (${won})`}</b>}
      {bags > 0 && <span class="note-line">{spades.bags({ count: bags })}</span>}
    </>
  );
}

function Bidding({ moves, play }: BoardProps<SpadesView>) {
  if (!moves.has("bid")) return <p>{spades.bidding()}</p>;
  return (
    <>
      <p>{spades.howMany()}</p>
      <div class="bids">
        {moves.numbers("bid").map((bid) => (
          <Action key={bid} onTouch={() => play(`bid ${bid}`)}>
            <span class="unseen">{spades.bid()} </span>
            {bid || spades.nil()}
          </Action>
        ))}
      </div>
    </>
  );
}

export default {
  Board,
  Why: ({ view }) => <TrickEnding view={view} rule={tricks.reached({ target: view.target })} />,
} satisfies Game<SpadesView>;
