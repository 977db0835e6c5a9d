import { EndKind } from "@tapete/sdk/protos/v1/events";
import type { PlayedMatch } from "@tapete/sdk/protos/v1/records";
import { history } from "../../words/history";

/** How a match went for one player, in a word. */
export function outcomeOf({ kind, left, won, playerIds }: PlayedMatch): string {
  if (left) return history.left();
  if (kind !== EndKind.FINISHED) return history.voided();
  return won ? history.won() : playerIds.length > 1 ? history.lost() : history.played();
}
