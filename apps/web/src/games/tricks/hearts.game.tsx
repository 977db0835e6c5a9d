import type { HeartsView } from "@tapete/sdk/protos/games/v1/hearts";
import { frenchPack } from "../../art/french";
import { Hand } from "../../board/cards";
import { Action, useChoice } from "../../board/controls";
import { Fact } from "../../board/Felt";
import type { BoardProps, Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { hearts, tricks } from "../../words/games/tricks";
import { CardLine } from "./Declared";
import { TrickEnding, TrickTable } from "./TrickTable";

const PACK = frenchPack();
const DEALT = 13;
const PASSED = 3;
/** By how many seats on the cards go. */
const WAYS = ["", "left", "across", "right"];

function Board(props: BoardProps<HeartsView>) {
  const { view, moves, play } = props;
  const { info, canPlay, seat: own = 0 } = useTable();
  const isChoosing = canPlay && view.passing && !view.passed.length;
  const { chosen, toggle, clear } = useChoice(isChoosing ? view.hand : [], PASSED);
  const pass = moves.withChoice(chosen, "pass");
  const noteOf = (seat: number) => {
    if (view.passing) return view.handSizes[seat] === DEALT ? hearts.choosing() : hearts.ready();
    return tricks.soFar({ count: view.dealPoints[seat] ?? 0 });
  };
  return (
    <TrickTable
      {...props}
      clockwise
      pack={PACK}
      noteOf={noteOf}
      facts={
        <>
          <Fact name={hearts.limit()}>{view.limit}</Fact>
          {info.options.hearts_must_break ? (
            <Fact name={hearts.hearts()}>{hearts.broken({ broken: view.heartsBroken })}</Fact>
          ) : null}
        </>
      }
      actions={
        isChoosing && (
          <Action
            isMain
            disabled={!pass}
            onTouch={() => {
              if (pass) play(pass);
              clear();
            }}
          >
            {chosen.length === PASSED ? hearts.passAll() : hearts.pass({ count: chosen.length })}
          </Action>
        )
      }
      hand={
        <Hand
          pack={PACK}
          cards={view.hand}
          from={`seat-${(own + 4 - view.passOffset) % 4}`}
          chosen={isChoosing ? chosen : undefined}
          isLit={(card) => isChoosing || moves.has("play", card)}
          onTouch={(card) => (isChoosing ? toggle(card) : play(`play ${card}`))}
        />
      }
      opening={view.passing && <Passing {...{ view, isChoosing, chosen }} />}
    >
      {view.received.length > 0 && !view.tricksWon.some(Boolean) && (
        <p class="corner-note">
          {hearts.received()}
          <CardLine pack={PACK} cards={view.received} />
        </p>
      )}
    </TrickTable>
  );
}

function Passing({ view, isChoosing, chosen }: { view: HeartsView; isChoosing: boolean; chosen: string[] }) {
  const way = WAYS[view.passOffset] ?? "";
  return (
    <>
      <svg class={`pass-arrow ${way}`} viewBox="0 0 24 24" aria-hidden="true">
        <path d="M2 12l9-8v5h11v6H11v5z" />
      </svg>
      <p>{(isChoosing ? hearts.choose : hearts.passing)({ way })}</p>
      <CardLine pack={PACK} cards={isChoosing ? chosen : view.passed} />
    </>
  );
}

export default {
  Board,
  Why: ({ view }) => <TrickEnding view={view} rule={hearts.why({ limit: view.limit })} />,
} satisfies Game<HeartsView>;
