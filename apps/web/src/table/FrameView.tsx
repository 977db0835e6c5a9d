/** Drawing one frame on its game's own board, which is loaded when it is first needed. */

import "../board/board.css";
import { type TableInfo, viewOf } from "@tapete/sdk";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useKeptFocus } from "../board/focus";
import { Motion } from "../board/Motion";
import { Moves } from "../board/moves";
import { TableContext, type TableFacts } from "../board/table-context";
import { loadGame } from "../games";
import { Loaded, useLoad } from "../ui/Loaded";
import { words } from "../words";
import { table } from "../words/table";
import { type Frame, namesAt, type People } from "./frames";

interface Props extends Partial<Pick<TableFacts, "now" | "bubbles" | "openViews" | "goOn">> {
  info: TableInfo;
  people: People;
  frame: Frame;
  /** Without it nothing can be played. */
  play?(move: string): void;
  /** Whether the frame's legal moves still hold. */
  isCurrent?: boolean;
  /** Drawn over the board, with the table's facts at hand. It is given the game's reason for the result. */
  children?(why: ComponentChildren): ComponentChildren;
}

export function FrameView({ info, people, frame, play, isCurrent = true, children, ...rest }: Props) {
  const game = useLoad(() => loadGame(info.game), [info.game]);
  const board = useRef<HTMLElement>(null);
  useKeptFocus(board);
  const { update, events, isLooking, absences } = frame;
  const names = namesAt(info, people);
  const facts: TableFacts = {
    ...rest,
    info,
    update,
    names,
    seat: info.yourSeat,
    words: words.at(info, names),
    canPlay: play !== undefined && !update.ending,
    absences: absences.map(
      (each, seat) => each ?? (people.get(seat)?.connected === false ? "offline" : undefined),
    ),
  };
  const view = viewOf(update);
  const moves = new Moves(play && isCurrent ? update.structuredMoves : []);
  return (
    <section
      ref={board}
      class="board"
      aria-label={table.board()}
      data-seq={isCurrent ? String(update.seq) : undefined}
    >
      <TableContext.Provider value={facts}>
        <Loaded from={game}>
          {(loaded) => (
            <>
              <Motion moment={frame}>
                {view && <loaded.Board {...{ view, moves, events, isLooking }} play={play ?? (() => {})} />}
              </Motion>
              {children?.(view && loaded.Why && <loaded.Why view={view} />)}
            </>
          )}
        </Loaded>
      </TableContext.Provider>
    </section>
  );
}
