/** What every part of a board may know of its table, beside the game's own view. */

import type { GameView, TableInfo, Update } from "@tapete/sdk";
import type { Words } from "@tapete/sdk/words";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

export type Absence = "away" | "left" | "offline";

export interface TableFacts {
  info: TableInfo;
  /** The one being drawn. */
  update: Update;
  /** Whose view it is. Undefined for a spectator. */
  seat: number | undefined;
  /** By seat. */
  names: string[];
  absences: (Absence | undefined)[];
  /** Those of this table, which know its pack and who is "you". */
  words: Words;
  /** False for a spectator, in a replay, and once the match is over. */
  canPlay: boolean;
  /** The server's time. Without it no clock is drawn. */
  now?(): number;
  /** Ends the time to look. */
  goOn?(): void;
  /** By seat: what its player has just said. */
  bubbles?: ReadonlyMap<number, string>;
  /** By seat, in a replay that shows every hand: that seat's own view. */
  openViews?: ReadonlyMap<number, GameView>;
}

export const TableContext = createContext<TableFacts>(undefined as never);

export const useTable = () => useContext(TableContext);
