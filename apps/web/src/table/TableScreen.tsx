/** A table at its own URL: the player's seat if they have one there, and otherwise a place to watch from. */

import { gameName } from "../session/offers";
import "./TableScreen.css";
import { useEffect, useState } from "preact/hooks";
import { Page } from "../frame/Page";
import { client } from "../session/client";
import { forgetResult, seat } from "../session/seat";
import { useTitle } from "../ui/brand";
import { Loaded, Loading, useLoad } from "../ui/Loaded";
import { table } from "../words/table";
import { useTableTalk } from "./chat/talk";
import { FrameView } from "./FrameView";
import { LiveTable } from "./live-table";
import { NextSteps } from "./NextSteps";
import { Result } from "./Result";
import { SidePanel } from "./SidePanel";
import { isOwnTurn, Status, Trouble } from "./Status";
import { TableBar } from "./TableBar";

export default function TableScreen({ id }: { id: string }) {
  const now = seat.value;
  const isOwn = now.kind === "seated" && now.live.id === id;
  useEffect(
    () => () => {
      const mayComeBack = location.pathname === `/matches/${id}`;
      if (seat.value.kind === "seated" && seat.value.live.id === id && !mayComeBack) forgetResult();
    },
    [id],
  );
  if (isOwn) return <AtTable live={now.live} />;
  // The router keeps this screen for a moment after the player has moved on.
  return now.kind === "finding" || location.pathname !== `/table/${id}` ? <Loading /> : <Spectator id={id} />;
}

function Spectator({ id }: { id: string }) {
  const watched = useLoad(
    async (stop): Promise<LiveTable> => {
      const followed = await client.watch(id);
      if (stop.aborted) followed.close();
      stop.onabort = () => followed.close();
      return new LiveTable(followed, () => watched.reload());
    },
    [id],
  );
  if (watched.value) return <AtTable live={watched.value} />;
  return (
    <Page title={table.board()}>
      <Loaded from={watched}>{() => null}</Loaded>
    </Page>
  );
}

function AtTable({ live }: { live: LiveTable }) {
  const { info } = live.table;
  const frame = live.playback.frame.value;
  const isCurrent = live.playback.isCurrent.value;
  const [hasPanel, setHasPanel] = useState(false);
  const talk = useTableTalk(live, hasPanel);
  const isOver = live.isDone.value && isCurrent && !frame.isLooking;
  useTitle(`${isOwnTurn(live) ? `${table.yourTurn()} · ` : ""}${gameName(info.game)}`);
  return (
    <div class="table-screen">
      <TableBar live={live} hasPanel={hasPanel} onPanel={setHasPanel} unread={talk.unread} />
      <main>
        <Status live={live} />
        <FrameView
          {...{ info, frame, isCurrent }}
          bubbles={talk.bubbles}
          people={live.people.value}
          play={
            live.table.seat === undefined || live.isDone.value || live.problem.value ? undefined : live.play
          }
          now={() => live.table.serverNow()}
          goOn={() => live.playback.goOn()}
        >
          {(why) =>
            isOver && (
              <Result why={why}>
                <NextSteps live={live} />
              </Result>
            )
          }
        </FrameView>
        <Trouble live={live} />
      </main>
      <SidePanel live={live} isOpen={hasPanel} talk={talk} />
    </div>
  );
}
