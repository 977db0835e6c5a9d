/** A player's results and ratings, game by game. Only their own have coins. */

import type { GameRecord } from "@tapete/sdk/protos/v1/profiles";
import type { GameStatistics } from "@tapete/sdk/protos/v1/records";
import { gameName } from "../../session/offers";
import { number, signed } from "../../words";
import { social } from "../../words/social";

type Result = GameRecord | GameStatistics;

export function Results({ games }: { games: Result[] }) {
  return (
    <table class="game-results">
      <thead>
        <tr>
          <th>{social.game()}</th>
          <th class="figure">{social.played()}</th>
          <th class="figure">{social.won()}</th>
          <th class="figure">{social.rating()}</th>
        </tr>
      </thead>
      {games
        .toSorted((a, b) => Number(b.played - a.played))
        .map((result) => {
          const notes = notesOn(result);
          return (
            <tbody key={result.game}>
              <tr>
                <th scope="row">
                  <b>{gameName(result.game)}</b>
                </th>
                <td class="figure">{number(result.played)}</td>
                <td class="figure">{number(result.won)}</td>
                <td class="figure">{result.rating ?? "–"}</td>
              </tr>
              {notes && (
                <tr class="result-notes muted">
                  <td colSpan={4}>{notes}</td>
                </tr>
              )}
            </tbody>
          );
        })}
    </table>
  );
}

function notesOn(result: Result): string {
  const { bestScore, abandoned } = result;
  const own = "staked" in result ? result : undefined;
  const notes = [
    bestScore !== undefined && social.bestScore({ score: bestScore }),
    abandoned && social.abandoned({ count: abandoned }),
    own?.staked && social.netCoins({ coins: signed(own.paid + own.forfeits + own.jackpots - own.staked) }),
    own?.matchesUntilRated && social.untilRated({ count: own.matchesUntilRated }),
  ];
  return notes.filter(Boolean).join(" · ");
}
