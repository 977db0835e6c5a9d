/** The player's past matches, latest first. */

import { gameName } from "../../session/offers";
import "./history.css";
import { matches } from "@tapete/sdk";
import type { PlayedMatch } from "@tapete/sdk/protos/v1/records";
import { Page } from "../../frame/Page";
import { client } from "../../session/client";
import { LongList } from "../../ui/LongList";
import { nameOf } from "../../ui/PlayerName";
import { list, signed, time } from "../../words";
import { history } from "../../words/history";
import { outcomeOf } from "./outcome";

const MOST_NAMED = 3;

export default function Matches() {
  return (
    <Page title={history.title()}>
      <LongList open={() => matches(client)} empty={history.none()}>
        {(played) => (
          <ul class="past-matches">
            {played.map((match) => (
              <PastMatch key={match.tableId} match={match} />
            ))}
          </ul>
        )}
      </LongList>
    </Page>
  );
}

function PastMatch({ match }: { match: PlayedMatch }) {
  const others = match.playerIds.filter((_, seat) => seat !== match.seat);
  const names =
    others.length > MOST_NAMED
      ? history.others({ count: others.length })
      : list([...new Set(others.map(nameOf))]);
  const gain = match.paid + match.forfeit + match.jackpot - match.staked;
  const details = [
    time(match.endedMs),
    match.tournamentId && history.tournament(),
    names && history.against({ names }),
  ];
  return (
    <li>
      <a class="panel" href={`/matches/${match.tableId}`}>
        <b>{gameName(match.game)}</b>
        <b class={match.won ? "gain" : ""}>{outcomeOf(match)}</b>
        <span class="muted">{details.filter(Boolean).join(" · ")}</span>
        {match.stake > 0 && (
          <span class={gain < 0 ? "loss" : "gain"}>{match.settled ? signed(gain) : history.unpaid()}</span>
        )}
      </a>
    </li>
  );
}
