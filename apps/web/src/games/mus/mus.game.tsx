import "./mus.css";
import { MusPhase, type MusView } from "@tapete/sdk/protos/games/v1/mus";
import { Hand, HeldCards } from "../../board/cards";
import { Action, useChoice } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { Look } from "../../board/sheets";
import { useTable } from "../../board/table-context";
import { mus } from "../../words/games/mus";
import { Calls } from "./Calls";
import { useHoldings } from "./holdings";
import { Rounds } from "./Rounds";
import { SeatNote } from "./SeatNote";
import { Showdown } from "./Showdown";

const HAND = 4;
const SEATS = 4;

/** Who spoke first in the deal that was last scored. If another has begun, that seat deals it. */
function lastFirstSeat({ deal, dealer, lastDeal }: MusView): number {
  return lastDeal?.deal === deal ? (dealer + 1) % SEATS : dealer;
}

function Board({ view, moves, play, events, isLooking }: BoardProps<MusView>) {
  const { update, canPlay } = useTable();
  const { pack, describe } = useHoldings();
  // Discards can be chosen while the seats before are still making theirs.
  const isChoosing = canPlay && view.phase === MusPhase.DISCARD && view.hand.length === HAND;
  const { chosen, toggle, clear } = useChoice(isChoosing ? view.hand : []);
  const discard = moves.withChoice(chosen, "discard");
  return (
    <div class="mus">
      <Felt
        facts={
          <>
            <Fact name={mus.target()}>{view.target}</Fact>
            {view.hand.length === HAND && <Fact name={mus.yours()}>{describe(view.hand)}</Fact>}
          </>
        }
        seatDetails={(seat) => ({
          score: view.scores[seat],
          isDealer: seat === view.dealer,
          note: <SeatNote {...{ view, events, seat }} />,
          holds: <HeldCards pack={pack} seat={seat} count={view.handSizes[seat] ?? 0} />,
        })}
        actions={
          isChoosing && !chosen.length ? (
            <p>{mus.chooseDiscards()}</p>
          ) : isChoosing ? (
            <Action
              isMain
              disabled={!discard}
              onTouch={() => {
                if (discard) play(discard);
                clear();
              }}
            >
              {mus.discard({ count: chosen.length })}
            </Action>
          ) : (
            <Calls key={update.seq} moves={moves} play={play} />
          )
        }
        hand={
          <Hand
            pack={pack}
            cards={view.hand}
            from="stock"
            chosen={isChoosing ? chosen : undefined}
            isLit={() => isChoosing}
            onTouch={(card) => (isChoosing ? toggle(card) : play(`discard ${card}`))}
          />
        }
        overlay={
          isLooking &&
          eventsNamed(events, "MusHandsShown").length > 0 && (
            <Look title={mus.showdown()}>
              <Showdown view={view} first={lastFirstSeat(view)} />
            </Look>
          )
        }
      >
        <div data-place="stock">
          <Rounds view={view} />
        </div>
      </Felt>
    </div>
  );
}

function Why({ view }: { view: MusView }) {
  const { words } = useTable();
  const round = view.lastDeal?.lines.find(({ code }) => code === "ordago")?.params.round?.value.value;
  return (
    <>
      <p>
        {round
          ? mus.wonByOrdago({ round: words.say(`term.${round}`) })
          : mus.reached({ target: view.target })}
      </p>
      <Showdown view={view} first={lastFirstSeat(view)} />
    </>
  );
}

export default { Board, Why } satisfies Game<MusView>;
