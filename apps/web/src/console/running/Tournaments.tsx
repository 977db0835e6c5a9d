import {
  cancelTournament,
  type Tournament as Held,
  type Schedule,
  schedules,
  stopSchedule,
  TournamentKind,
  TournamentState,
  type TournamentTerms,
  tournament,
  tournaments,
} from "@tapete/sdk";
import { TournamentService } from "@tapete/sdk/protos/v1/tournaments";
import { gameName } from "../../session/offers";
import { Loaded } from "../../ui/Loaded";
import { number, words } from "../../words";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { holding } from "../../words/console/tournaments";
import { cups } from "../../words/screens/tournaments";
import { Change } from "../parts/Change";
import { percent } from "../parts/formats";
import { at, Facts, note, Panel, Screen, tag } from "../parts/layout";
import { PlayerLinks } from "../parts/links";
import { itemsOf, useRead } from "../parts/reading";
import { type Column, LoadedTable, PagedTable } from "../parts/Table";
import { client } from "../session";
import { NewSchedule, NewTournament } from "./NewTournament";

const kindOf = (terms?: TournamentTerms) =>
  terms &&
  `${gameName(terms.game)} · ${terms.kind === TournamentKind.ARENA ? cups.arena() : cups.knockout()}`;
const named = (id: string, terms?: TournamentTerms) => [
  <a key={id} href={`/console/tournaments/${id}`}>
    {terms?.name || id}
  </a>,
  note(`${kindOf(terms)} · ${id}`),
];

const SUMMARY: Column<Held>[] = [
  [shared.state(), stateOf],
  [holding.starts(), ({ terms }) => at(terms?.startsMs ?? 0n) || holding.whenFull()],
  [
    cups.entrants(),
    ({ entrants, terms }) => cups.entrantCount({ count: entrants, most: terms?.mostEntrants ?? 0 }),
    "figure",
  ],
  [cups.entry(), ({ terms }) => number(terms?.entry ?? 0), "figure"],
  [cups.prizes(), ({ prizeCoins }) => number(prizeCoins), "figure"],
];

export function Tournaments() {
  const repeating = useRead(() => schedules(client));
  const listed = (over: boolean, empty: string) => (
    <PagedTable
      open={() => tournaments(client, { over })}
      atFirst={10}
      empty={empty}
      columns={[
        [shared.name(), ({ id, terms }) => named(id, terms), "prose"],
        ...SUMMARY,
        !over && [shared.actions(), (each) => <CallOff held={each} />, "actions"],
      ]}
    />
  );
  return (
    <Screen title={menu.tournaments()}>
      <Panel title={holding.current()} actions={<NewTournament />}>
        {listed(false, holding.noneCurrent())}
      </Panel>
      <Panel title={holding.schedules()} actions={<NewSchedule />}>
        <LoadedTable
          from={repeating}
          empty={holding.noSchedules()}
          columns={[
            [shared.name(), ({ latestTournamentId, terms }) => named(latestTournamentId, terms), "prose"],
            [holding.repeats(), ({ everySeconds }) => holding.every({ minutes: everySeconds / 60 })],
            [cups.entry(), ({ terms }) => number(terms?.entry ?? 0), "figure"],
            [shared.actions(), (each) => <Stop schedule={each} />, "actions"],
          ]}
        />
      </Panel>
      <Panel title={cups.over()}>{listed(true, cups.noneOver())}</Panel>
    </Screen>
  );
}

export function Tournament({ id }: { id: string }) {
  const found = useRead(() => tournament(client, id), [id]);
  const held = found.value?.tournament;
  const terms = held?.terms;
  if (!held || !terms) {
    return (
      <Screen title={cups.tournament()}>
        <Loaded from={found}>{() => null}</Loaded>
      </Screen>
    );
  }
  return (
    <Screen title={terms.name} about={kindOf(terms)} actions={<CallOff held={held} />}>
      <Facts
        facts={[
          [shared.id(), <code key="id">{id}</code>],
          ...SUMMARY.map(([name, value]): [string, ReturnType<typeof value>] => [name, value(held)]),
          [holding.split(), terms.prizes.map(percent).join(" · ")],
          [holding.added(), terms.added > 0 && number(terms.added)],
          [shared.rake(), percent(terms.rake ?? 0)],
        ]}
      />
      <Panel title={cups.entrants()}>
        <PagedTable
          open={() =>
            itemsOf(client.pages(TournamentService.method.listStandings, { tournamentId: id }), "standings")
          }
          keys={[id]}
          empty={holding.nobody()}
          columns={[
            [holding.rank(), ({ rank }) => rank || "–"],
            [shared.player(), ({ playerIds }) => <PlayerLinks ids={playerIds} />, "prose"],
            [menu.matches(), ({ played }) => number(played), "figure"],
            [holding.prize(), ({ prize }) => number(prize), "figure"],
          ]}
        />
      </Panel>
    </Screen>
  );
}

function stateOf({ state, calledOffReason }: Held) {
  if (state === TournamentState.CALLED_OFF)
    return [tag(cups.calledOff()), note(words.calledOff(calledOffReason))];
  if (state === TournamentState.FINISHED) return tag(cups.finished());
  return tag(state === TournamentState.RUNNING ? cups.running() : holding.open(), "good");
}

function CallOff({ held: { id, terms, state } }: { held: Held }) {
  if (state !== TournamentState.OPEN && state !== TournamentState.RUNNING) return null;
  return (
    <Change
      label={holding.callOff()}
      subject={terms?.name}
      says={holding.callOffSays()}
      tone="grave"
      make={({ why }) => cancelTournament(client, id, why)}
    />
  );
}

function Stop({ schedule: { id, terms } }: { schedule: Schedule }) {
  return (
    <Change
      label={holding.stop()}
      subject={terms?.name}
      says={holding.stopSays()}
      make={({ why }) => stopSchedule(client, id, why)}
    />
  );
}
