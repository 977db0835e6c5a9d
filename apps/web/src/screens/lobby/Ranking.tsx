/** Players in order, as on a leaderboard or in a tournament's standings. */

import { client } from "../../session/client";
import { PlayerName } from "../../ui/PlayerName";
import { number } from "../../words";
import { common } from "../../words/common";
import { boards } from "../../words/screens/leaderboards";

interface Line {
  /** 0 for none. */
  rank: number | bigint;
  players: string[];
  note?: string;
  /** One for each heading. */
  figures: string[];
}

export const isAmong = (players: string[]) => players.includes(client.playerId);

export function Ranking({ headings, lines }: { headings: string[]; lines: Line[] }) {
  const isRanked = lines.some(({ rank }) => rank);
  return (
    <table class="lobby-ranking">
      <thead>
        <tr>
          {isRanked && <th aria-label={boards.rank()}>#</th>}
          <th>{boards.player()}</th>
          {headings.map((heading) => (
            <th key={heading} class="figure">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(({ rank, players, note, figures }) => (
          <tr key={players.join()} class={isAmong(players) ? "is-own" : ""}>
            {isRanked && <td>{rank ? number(rank) : "–"}</td>}
            <th scope="row">
              <Names players={players} /> {note && <span class="lobby-tag is-quiet">{note}</span>}
            </th>
            {headings.map((heading, column) => (
              <td key={heading} class="figure">
                {figures[column]}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A player or a pair, with the player's own name marked. */
export function Names({ players }: { players: string[] }) {
  return (
    <span>
      {players.map((player, index) => (
        <span key={player}>
          {index > 0 && " + "}
          <PlayerName id={player} />{" "}
          {player === client.playerId && <span class="lobby-tag">{common.you()}</span>}
        </span>
      ))}
    </span>
  );
}
