import "./social.css";
import type { ComponentChildren } from "preact";
import { Avatar } from "../../ui/Avatar";
import { PlayerName } from "../../ui/PlayerName";

interface Props {
  id: string;
  /** A few words under the name. */
  note?: ComponentChildren;
  /** What can be done about them. */
  children?: ComponentChildren;
}

/** One player in a list of the class `rows`. */
export function PlayerRow({ id, note, children }: Props) {
  return (
    <li class="player-row">
      <Avatar player={id} />
      <div class="player-row-text">
        <PlayerName id={id} />
        {note && <small class="muted">{note}</small>}
      </div>
      {children && <div class="row">{children}</div>}
    </li>
  );
}
