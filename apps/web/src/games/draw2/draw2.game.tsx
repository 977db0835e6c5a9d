import "./draw2.css";
import type { GameEvent } from "@tapete/sdk";
import type { Draw2View } from "@tapete/sdk/protos/games/v1/draw2";
import { useState } from "preact/hooks";
import { SuitMark } from "../../art/CardFace";
import { Card, Hand, HeldCards } from "../../board/cards";
import { Action } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { capital } from "../../words";
import { common } from "../../words/common";
import { draw2 } from "../../words/games/draw2";
import { table } from "../../words/table";
import { ColourChoice } from "./ColourChoice";
import { Piles } from "./Piles";
import { COLOURS, isWild, PACK } from "./pack";

/** Hands of more cards than these are drawn smaller, and then closer. */
const LONG_HAND = 24;
const HUGE_HAND = 60;

function Board(props: BoardProps<Draw2View>) {
  const { view, moves, play, events } = props;
  const { seat: own } = useTable();
  const [wild, setWild] = useState<{ card: string; turns: number }>();
  const isNaming = wild?.turns === view.turns && moves.has("play", wild.card);
  const touch = (card: string) => {
    const needsColour = isWild(card) && moves.has("play", card);
    setWild(needsColour ? { card, turns: view.turns } : undefined);
    if (!needsColour) play(`play ${card}`);
  };
  const { length } = view.hand;
  return (
    <div class={`draw2 ${length > LONG_HAND ? "long-hand" : ""} ${length > HUGE_HAND ? "huge-hand" : ""}`}>
      <Felt
        clockwise
        facts={<Facts view={view} />}
        seatDetails={(seat) => {
          const news = newsOf(seat, view, events);
          return {
            isDealer: seat === view.dealer,
            note: news ? (
              <b class="draw2-news">{news}</b>
            ) : (
              seat === own && table.cardCount({ count: length })
            ),
            holds: <Held {...props} seat={seat} />,
          };
        }}
        actions={<Calls {...props} />}
        hand={
          <Hand
            pack={PACK}
            cards={view.hand}
            from="stock"
            isLit={(card) => moves.has("play", card)}
            onTouch={touch}
          />
        }
        overlay={
          isNaming && (
            <ColourChoice
              onChoose={(colour) => play(`play ${wild.card} ${colour}`)}
              onCancel={() => setWild(undefined)}
            />
          )
        }
      >
        <Piles {...props} />
      </Felt>
    </div>
  );
}

function Facts({ view: { colour, turn, reversed } }: { view: Draw2View }) {
  const { words, names, seat: own, update } = useTable();
  const next = (turn + (reversed ? names.length - 1 : 1)) % names.length;
  return (
    <>
      <Fact name={draw2.colour()}>
        {colour && <SuitMark suit={COLOURS[colour]} />}
        {colour ? capital(words.suit(colour)) : draw2.anyColour()}
      </Fact>
      {names.length > 2 && !update.ending && (
        <Fact name={draw2.next()}>
          <bdi>{next === own ? common.you() : names[next]}</bdi>
        </Fact>
      )}
    </>
  );
}

const drawnBy = (seat: number, events: GameEvent[]) =>
  eventsNamed(events, "Dealt").length
    ? undefined
    : eventsNamed(events, "Drew").find((each) => each.seat === seat);

/** What has just befallen a seat, or else its standing call. */
function newsOf(seat: number, view: Draw2View, events: GameEvent[]): string {
  const befell = (name: "Draw2Caught" | "Draw2Skipped") =>
    eventsNamed(events, name).some((each) => each.seat === seat);
  if (befell("Draw2Caught")) return draw2.caught();
  if (befell("Draw2Skipped")) return draw2.skipped();
  const drawn = drawnBy(seat, events);
  if (drawn) return draw2.drew({ count: drawn.count });
  return view.called[seat] ? draw2.last() : "";
}

/** Another seat's cards, and the one that is on its way there from the stock. */
function Held({ view, events, seat }: BoardProps<Draw2View> & { seat: number }) {
  const count = view.scores[seat] ?? 0;
  return (
    <>
      <HeldCards pack={PACK} seat={seat} count={count} />
      {drawnBy(seat, events) && (
        <span key={count} class="draw2-drawn">
          <Card pack={PACK} code="" piece={`drawn-${seat}-${count}`} from="stock" />
        </span>
      )}
    </>
  );
}

function Calls({ view, moves, play }: BoardProps<Draw2View>) {
  const { names } = useTable();
  return (
    <>
      {moves.has("draw") && (
        <Action onTouch={() => play("draw")}>{draw2.draw({ count: view.penalty })}</Action>
      )}
      {moves.has("keep") && <Action onTouch={() => play("keep")}>{draw2.keep()}</Action>}
      {moves.has("last") && (
        <Action isMain onTouch={() => play("last")}>
          {draw2.last()}
        </Action>
      )}
      {moves.values("catch").map((seat) => (
        <Action key={seat} isMain onTouch={() => play(`catch ${seat}`)}>
          {draw2.catch()} <bdi>{names[Number(seat)]}</bdi>
        </Action>
      ))}
    </>
  );
}

export default {
  Board,
  Why: ({ view }) => <p>{view.scores.includes(0) ? draw2.why() : draw2.whyStopped()}</p>,
} satisfies Game<Draw2View>;
