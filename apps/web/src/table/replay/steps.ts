/** A finished match as the steps of a replay. */

import { type Client, type GameView, type Person, replay, type TableInfo, viewOf } from "@tapete/sdk";
import { type Frame, frameOf } from "../frames";

export interface Step {
  frame: Frame;
  /** By seat, if every hand is shown. */
  views: ReadonlyMap<number, GameView>;
}

export interface Recording {
  info: TableInfo;
  people: Map<number, Person>;
  steps: Step[];
}

/** What has a time to look is two steps: what it ended, and then what follows. */
export async function fetchRecording(
  client: Client,
  tableId: string,
  openHands: boolean,
  signal: AbortSignal,
) {
  let recording: Recording | undefined;
  let frame: Frame | undefined;
  let views = new Map<number, GameView>();
  for await (const { update, people, views: changed } of replay(client, tableId, { openHands, signal })) {
    if (!update) continue;
    if (update.table)
      recording ??= {
        info: update.table,
        people: new Map(people.map((each) => [each.seat, each])),
        steps: [],
      };
    frame = frameOf(update, frame);
    views = new Map(views);
    for (const [seat, view] of Object.entries(changed)) views.set(Number(seat), viewOf(view) as GameView);
    if (!update.view) continue;
    recording?.steps.push({ frame, views });
    if (frame.isLooking || update.ending)
      recording?.steps.push({ frame: { ...frame, isLooking: false }, views });
  }
  return recording;
}
