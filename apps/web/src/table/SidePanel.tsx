/** Beside the board on a desk, and over it on a phone: what has been played, and what has been said. */

import { table } from "../words/table";
import { Chat } from "./chat/Chat";
import type { Talk } from "./chat/talk";
import type { LiveTable } from "./live-table";

export function SidePanel({ live, isOpen, talk }: { live: LiveTable; isOpen: boolean; talk: Talk }) {
  return (
    <aside class={`side-panel ${isOpen ? "open" : ""}`} aria-label={table.panel()}>
      <h2>{table.log()}</h2>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <ol class="move-log" tabIndex={0} aria-label={table.log()} reversed>
        {live.log.value.toReversed().map(({ seq, text }) => (
          <li key={String(seq)}>{text}</li>
        ))}
      </ol>
      {talk.others.length > 0 && <Chat live={live} talk={talk} />}
    </aside>
  );
}
