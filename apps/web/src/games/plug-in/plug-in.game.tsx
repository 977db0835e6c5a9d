/**
 * The plain table, for a game that this client has never heard of.
 *
 * It knows the fields that views usually have: `scores`, `hand`, `dealer` and `turn`. Those whose names begin with
 * `last` tell of what is over, and are left out until the result.
 */

import "./plug-in.css";
import { type GameView, plugInEventsOf, plugInViewOf } from "@tapete/sdk";
import type { ComponentChildren } from "preact";
import { Action } from "../../board/controls";
import { Fact, Felt } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { Look, ScoreSheet } from "../../board/sheets";
import { TableContext, useTable } from "../../board/table-context";
import { plugIn } from "../../words/plug-in";
import { OwnHand, Tray } from "./controls";
import { useMoveBuilder } from "./move-builder";
import { type KnownPack, packOf } from "./packs";
import { asWords, Fields, isBlank, type Message, Value } from "./values";

const isOver = ([name]: [string, unknown]) => /^last[A-Z]/.test(name);

function usePlugIn(): { view: Message; pack: KnownPack | undefined } {
  const { update, info } = useTable();
  const view = plugInViewOf(update, info) ?? {};
  return { view, pack: packOf(info.game, update.structuredMoves, view) };
}

/** Inside it, cards have their names. */
function WithPack({ pack, children }: { pack: KnownPack | undefined; children: ComponentChildren }) {
  const facts = useTable();
  const words = pack ? facts.words.at({ ...facts.info, game: pack.namedAs }, facts.names) : facts.words;
  return <TableContext.Provider value={{ ...facts, words }}>{children}</TableContext.Provider>;
}

function Board({ moves, play, events, isLooking }: BoardProps<GameView>) {
  const { update, info, seat: own } = useTable();
  const { view, pack } = usePlugIn();
  const builder = useMoveBuilder(moves, play);
  const isList = (value: unknown, type: string) =>
    Array.isArray(value) && value.every((each) => typeof each === type);
  const hand = isList(view.hand, "string") ? (view.hand as string[]) : undefined;
  const scores = Array.isArray(view.scores) ? view.scores.map(Number) : [];
  const drawnElsewhere = ["@type", "scores", "turn", "dealer", hand && "hand"];
  const fields = Object.entries(view).filter((field) => !drawnElsewhere.includes(field[0]) && !isOver(field));
  const counts = fields.filter(([, value]) => typeof value === "number");
  const rest = Object.fromEntries(fields.filter((field) => !counts.includes(field)));
  const [scored] = eventsNamed(events, "DealScore");
  const news = plugInEventsOf(update, info).map((event, index) => (
    <div key={index} class="values">
      <i>{asWords(`${event["@type"]}`.replace(/.*\./, ""))}</i>
      <Fields message={event} pack={pack} />
    </div>
  ));
  return (
    <WithPack pack={pack}>
      <Felt
        inRow
        facts={counts.map(([name, value]) => (
          <Fact key={name} name={asWords(name)}>
            <Value {...{ name, value, pack }} />
          </Fact>
        ))}
        seatDetails={(seat) => ({ score: scores[seat], isDealer: seat === view.dealer })}
        actions={builder.verbs.map((verb) => (
          <Action key={verb} isMain onTouch={() => builder.goTo([verb])}>
            {asWords(verb)}
          </Action>
        ))}
        hand={
          <div>
            <Tray {...{ builder, pack }} hand={hand ?? []} />
            {own !== undefined && hand && <OwnHand {...{ builder, hand, pack, moves }} />}
          </div>
        }
        overlay={
          isLooking &&
          (scored || news.length > 0) && (
            <Look title={plugIn.happened()}>
              <div class="plain-news">{news}</div>
              {scored && <ScoreSheet score={scored} />}
            </Look>
          )
        }
      >
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a view can be of any size, and the keyboard must scroll it */}
        <section class="plain-view" aria-label={plugIn.onTable()} tabIndex={0}>
          <Fields message={rest} pack={pack} />
          <div class="plain-news">{news.at(-1)}</div>
        </section>
      </Felt>
    </WithPack>
  );
}

function Why() {
  const { view, pack } = usePlugIn();
  const last = Object.fromEntries(Object.entries(view).filter(isOver));
  if (isBlank(last)) return null;
  return (
    <WithPack pack={pack}>
      <div class="plain-news">
        <Fields message={last} pack={pack} />
      </div>
    </WithPack>
  );
}

export default { Board, Why } satisfies Game<GameView>;
