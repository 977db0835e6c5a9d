/** The terms of a tournament, to hold once or again and again. */

import { createTournament, scheduleTournament, type TournamentOptions } from "@tapete/sdk";
import { offers } from "../../session/offers";
import { shared } from "../../words/console/parts";
import { holding } from "../../words/console/tournaments";
import { cups } from "../../words/screens/tournaments";
import { Change } from "../parts/Change";
import { choice, coins, count, moment, onlyIf, optional, share, shares, text } from "../parts/fields";
import { ZONE } from "../parts/formats";
import { gameChoices } from "../parts/links";
import { client } from "../session";

type Typed = Omit<TournamentOptions, "linkedOnly"> & { minutes?: number; who: string; key: string };

function termFields() {
  const games = gameChoices(offers.value.filter(({ hasTournaments }) => hasTournaments).map(({ id }) => id));
  return {
    game: choice(shared.game(), Object.fromEntries(games)),
    name: optional(text(shared.name(), { maxLength: 60 })),
    kind: choice(holding.kind(), { knockout: cups.knockout(), arena: cups.arena() }),
    seats: optional(count(shared.seats(), { hint: holding.seatsHint() })),
    startsMs: optional(moment(holding.starts(), { hint: holding.startsHint({ zone: ZONE }) })),
    minutes: onlyIf("kind", "arena", count(holding.minutes(), { initial: "60" })),
    who: choice(holding.who(), { anyone: holding.anyone(), linked: holding.linkedOnly() }),
    fewestEntrants: optional(count(holding.fewest(), { hint: holding.fewestHint() })),
    mostEntrants: optional(count(holding.most(), { hint: holding.mostHint() })),
    entry: coins(cups.entry(), { initial: "0" }),
    added: coins(holding.added(), { initial: "0" }),
    rake: optional(share(shared.inPercent({ label: shared.rake() }), { hint: holding.rakeHint() })),
    prizes: optional(shares(shared.inPercent({ label: cups.prizes() }), { hint: holding.prizesHint() })),
  };
}

function termsOf({ minutes = 0, who, key, ...same }: Typed): [id: string, terms: TournamentOptions] {
  return [
    `${same.game.slice(0, 20)}-${key.slice(-8)}`,
    { ...same, seconds: minutes * 60, linkedOnly: who === "linked" },
  ];
}

export function NewTournament() {
  return (
    <Change
      label={holding.create()}
      says={holding.createSays()}
      tone="primary"
      fields={termFields()}
      make={({ why, ...typed }) => createTournament(client, ...termsOf(typed), why)}
    />
  );
}

export function NewSchedule() {
  return (
    <Change
      label={holding.schedule()}
      says={holding.scheduleSays()}
      fields={{
        ...termFields(),
        every: optional(count(holding.everyMinutes(), { hint: holding.everyHint() })),
      }}
      make={({ why, every = 0, ...typed }) =>
        scheduleTournament(client, ...termsOf(typed), why, { everySeconds: every * 60 })
      }
    />
  );
}
