/** Who else sits at a table, to mute or to report. */

import { PlayerRow } from "../../screens/social/PlayerRow";
import { ReportButton } from "../../screens/social/ReportButton";
import { CallButton } from "../../ui/CallButton";
import { Dialog } from "../../ui/Dialog";
import { chat } from "../../words/chat";
import { social } from "../../words/social";
import type { LiveTable } from "../live-table";
import type { Talk } from "./talk";

export function People({ live, talk, onClose }: { live: LiveTable; talk: Talk; onClose(): void }) {
  const { seat: own, info } = live.table;
  return (
    <Dialog title={chat.people()} onClose={onClose}>
      <ul class="rows">
        {talk.others.map((id) => {
          const seat = info.seats.findIndex(({ playerId }) => playerId === id);
          const isMuted = talk.mutes.includes(id);
          // The board calls one who has no name by their seat's number.
          const seatName = !live.people.value.get(seat)?.displayName && live.names.value[seat];
          return (
            <PlayerRow
              key={id}
              id={id}
              note={[seatName, isMuted && social.muted()].filter(Boolean).join(" · ")}
            >
              <CallButton call={() => talk.setMuted(id, !isMuted)}>
                {isMuted ? social.unmute() : social.mute()}
              </CallButton>
              {own !== undefined && <ReportButton id={id} tableId={live.id} />}
            </PlayerRow>
          );
        })}
      </ul>
    </Dialog>
  );
}
