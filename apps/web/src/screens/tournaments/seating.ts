/** Getting an entrant to their next match, unless they have stopped playing. */

import { BracketState, nextTable, TournamentState, type TournamentView } from "@tapete/sdk";
import { useEffect } from "preact/hooks";
import { client } from "../../session/client";
import { isEngaged, seat, takeSeat } from "../../session/seat";
import { tabStore } from "../../session/storage";
import { isArena } from "./TournamentLine";

const restKey = (id: string) => `tapete-web:1:resting:${id}`;

/** From now on this tab seats the player only when they ask. */
export const rest = (id: string) => tabStore.setItem(restKey(id), "yes");

export async function playNext(id: string): Promise<void> {
  tabStore.removeItem(restKey(id));
  await takeSeat((wait) => nextTable(client, id, wait));
  // The player is then brought back to the tournament's page, which must not ask again by itself.
  if (seat.value.kind === "none") rest(id);
}

/** Whether there is a seat for the player to ask for. */
export function isDue({ tournament, own }: TournamentView): boolean {
  if (!own || tournament?.state !== TournamentState.RUNNING) return false;
  return isArena(tournament) || (own.match?.state === BracketState.CALLED && !own.standing?.out);
}

export function useSeating(id: string, view: TournamentView): void {
  const isFree = seat.value.kind !== "finding" && !isEngaged();
  const isWanted = isFree && isDue(view) && !view.own?.tableId;
  useEffect(() => {
    const isStillHere = location.pathname.startsWith("/tournaments/");
    if (isWanted && isStillHere && !tabStore.getItem(restKey(id))) void playNext(id);
  }, [id, isWanted]);
}
