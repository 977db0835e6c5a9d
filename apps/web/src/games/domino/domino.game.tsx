/** Touching a tile plays it. If it fits both ends, an end is touched next. */

import "./domino.css";
import type { DominoView } from "@tapete/sdk/protos/games/v1/domino";
import { useRef } from "preact/hooks";
import { useChoice } from "../../board/controls";
import { Fact } from "../../board/Felt";
import { type BoardProps, eventsNamed, type Game } from "../../board/game";
import { useTable } from "../../board/table-context";
import { domino } from "../../words/games/domino";
import { limitRule, PenaltyTable, ShownHands } from "../parts/PenaltyTable";
import { Boneyard, HeldTiles, TileHand } from "./holdings";
import { Line } from "./Line";
import { Tile } from "./Tile";

function Board(props: BoardProps<DominoView>) {
  const { view, moves, play, events, isLooking } = props;
  const { seat: own, info } = useTable();
  const [ended] = isLooking ? eventsNamed(events, "DominoShowdown") : [];
  const line = ended?.line ?? view.line;
  const opening = useOpening(view, line);
  const leftWith = (seat: number) => ended && (ended.hands.find((each) => each.seat === seat)?.tiles ?? []);
  const did = (seat: number, name: "Drew" | "SeatPassed") =>
    !ended && eventsNamed(events, name).some((each) => each.seat === seat);

  const twoWay = view.hand.filter((tile) => moves.values("play", tile).length > 1);
  const choice = useChoice(twoWay, 1);
  const [chosen] = choice.chosen;
  const lay = (tile: string, end?: string) => {
    choice.clear();
    play(view.line.length ? `play ${tile} ${end ?? "left"}` : `play ${tile}`);
  };
  const touch = (tile: string) =>
    twoWay.includes(tile) ? choice.toggle(tile) : lay(tile, moves.values("play", tile)[0]);

  return (
    <PenaltyTable
      {...props}
      isLate
      deal={view.deal}
      facts={line[0] && <Fact name={domino.ends()}>{`${line[0].left} · ${line.at(-1)?.right}`}</Fact>}
      seatDetails={(seat) => ({
        note: did(seat, "SeatPassed") && domino.passed(),
        holds: (
          <HeldTiles
            seat={seat}
            count={leftWith(seat)?.length ?? view.handSizes[seat] ?? 0}
            hasDrawn={did(seat, "Drew")}
          />
        ),
      })}
      actions={
        chosen ? (
          <p class="domino-hint">{domino.whichEnd()}</p>
        ) : info.options.block ? (
          <p class="domino-hint">{domino.noDrawing()}</p>
        ) : (
          <Boneyard count={view.boneyard} isLit={moves.has("draw")} onDraw={() => play("draw")} />
        )
      }
      hand={
        own !== undefined && (
          <TileHand tiles={leftWith(own) ?? view.hand} {...{ moves, chosen }} onTouch={touch} />
        )
      }
      showdown={<Showdown view={view} />}
    >
      {line.length ? (
        <Line
          {...{ line, opening }}
          played={eventsNamed(events, "DominoPlayed").at(-1)}
          onEnd={chosen ? (end) => lay(chosen, end) : undefined}
        />
      ) : (
        moves.has("play") && <p class="domino-hint">{domino.mustOpen()}</p>
      )}
    </PenaltyTable>
  );
}

/** A showdown does not say which tile opened its line, so the last one seen is used, and failing that the middle. */
function useOpening(view: DominoView, line: DominoView["line"]): number {
  const seen = useRef<string>(undefined);
  seen.current = view.line[view.opening]?.tile ?? seen.current;
  const index = line.findIndex(({ tile }) => tile === seen.current);
  return index < 0 ? Math.floor(line.length / 2) : index;
}

function Showdown({ view }: { view: DominoView }) {
  return (
    <ShownHands hands={view.lastShowdown?.hands ?? []} score={view.lastDeal}>
      {({ tiles }) => tiles.map((tile) => <Tile key={tile} tile={tile} isUpright={false} />)}
    </ShownHands>
  );
}

function Why({ view }: { view: DominoView }) {
  const express = view.lastShowdown?.blocked ? domino.blocked : domino.playedOut;
  return (
    <>
      <p>{view.standing ? limitRule(view.standing, view.scores.length) : express()}</p>
      <Showdown view={view} />
    </>
  );
}

export default { Board, Why } satisfies Game<DominoView>;
