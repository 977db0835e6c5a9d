import "./escoba.css";
import type { GameEvent } from "@tapete/sdk";
import type { EscobaView } from "@tapete/sdk/protos/games/v1/escoba";
import { Card, Hand, HeldCards, useCardName } from "../../board/cards";
import { Piece } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { Look, ScoreSheet } from "../../board/sheets";
import { useTable } from "../../board/table-context";
import { escoba } from "../../words/games/escoba";
import { table } from "../../words/table";
import { useCapture } from "./capture";
import { Pile } from "./Pile";
import { PACK } from "./pack";

type Capture = ReturnType<typeof useCapture>;

function Board(props: BoardProps<EscobaView>) {
  const { view, moves, events, isLooking } = props;
  const { update } = useTable();
  const capture = useCapture(props);
  const [scored] = isLooking && !update.ending ? eventsNamed(events, "DealScore") : [];
  return (
    <Felt
      inRow
      facts={
        <>
          <Fact name={escoba.target()}>{view.target}</Fact>
          <Fact name={escoba.stock()}>
            <span data-place="stock">{view.stock}</span>
          </Fact>
        </>
      }
      seatDetails={(seat) => ({
        score: view.scores[seat],
        isDealer: seat === view.dealer,
        note: view.piles[seat] && <Pile pile={view.piles[seat]} />,
        holds: <HeldCards pack={PACK} seat={seat} count={view.handSizes[seat] ?? 0} />,
      })}
      hand={
        <Hand
          pack={PACK}
          cards={view.hand}
          from="stock"
          chosen={capture.own ? [capture.own] : undefined}
          isLit={capture.isOwnLit}
          onTouch={capture.touchOwn}
        />
      }
      overlay={
        scored && (
          <Look title={table.dealScore({ deal: scored.deal })} isLate>
            <ScoreSheet score={scored} />
          </Look>
        )
      }
    >
      <TableCards {...props} capture={capture} />
      <p class="escoba-hint" aria-live="polite">
        {moves.has("play") && <Hint capture={capture} />}
      </p>
    </Felt>
  );
}

function Hint({ capture: { chosen, own, sum } }: { capture: Capture }) {
  if (!chosen.length) return <>{escoba.makeFifteen()}</>;
  return (
    <>
      <b>{escoba.sum({ sum })}</b> · {own ? escoba.chooseTaken() : escoba.chooseOwn()}
    </>
  );
}

/** The cards that have just left the table, each with the seat that took it. */
function takenIn(events: GameEvent[]) {
  return [
    ...eventsNamed(events, "EscobaLeftoversTaken").flatMap(({ seat, cards }) =>
      cards.map((code) => ({ code, seat, kind: "" })),
    ),
    ...eventsNamed(events, "EscobaCaptured").flatMap(({ seat, card, taken }) =>
      [...taken, card].map((code) => ({ code, seat, kind: "captured" })),
    ),
  ];
}

function TableCards({ view, events, isLooking, capture }: BoardProps<EscobaView> & { capture: Capture }) {
  const name = useCardName();
  const [played] = [...eventsNamed(events, "EscobaCardLaid"), ...eventsNamed(events, "EscobaCaptured")];
  const from = (code: string) => (code === played?.card ? `seat-${played.seat}` : "stock");
  const taken = isLooking ? takenIn(events) : [];
  const lying = isLooking && eventsNamed(events, "DealScore").length ? [] : view.table;
  const count = lying.length + taken.length;
  const rows = count <= 5 ? 1 : count <= 14 ? 2 : 3;
  const isSweep = isLooking && eventsNamed(events, "EscobaCaptured").some(({ sweep }) => sweep);
  return (
    <section
      class={`escoba-table ${capture.chosen.length ? "choosing" : ""}`}
      style={{ "--rows": rows, "--columns": Math.max(4, Math.ceil(count / rows)) }}
      aria-label={escoba.table()}
    >
      {lying.map((code) => (
        <Piece
          key={code}
          name={name(code)}
          isLit={capture.isTableLit(code)}
          isChosen={capture.chosen.includes(code)}
          onTouch={() => capture.touchTable(code)}
        >
          <Card pack={PACK} code={code} from={from(code)} />
        </Piece>
      ))}
      {taken.map(({ code, seat, kind }) => (
        <span key={code} class={kind}>
          <Card pack={PACK} code={code} from={from(code)} to={`seat-${seat}`} />
        </span>
      ))}
      {isSweep && <b class="sweep">{escoba.sweep()}</b>}
    </section>
  );
}

export default {
  Board,
  Why: ({ view }) => (
    <>
      <p>{escoba.why({ target: view.target })}</p>
      {view.lastDeal && <ScoreSheet score={view.lastDeal} />}
    </>
  ),
} satisfies Game<EscobaView>;
