/** Players' reports of each other. */

import {
  type ChatMessage,
  closeReport,
  type Report as Filed,
  getReport,
  ReportReason,
  ReportState,
  reports,
} from "@tapete/sdk";
import { useLocation } from "preact-iso";
import { Loaded } from "../../ui/Loaded";
import { phraseText } from "../../words/chat";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { cheating } from "../../words/console/people";
import { Change } from "../parts/Change";
import { Filters } from "../parts/Filters";
import { when } from "../parts/formats";
import { at, Facts, Panel, Screen, tag } from "../parts/layout";
import { matchLink, nameOr, PlayerLink } from "../parts/links";
import { useRead } from "../parts/reading";
import { PagedTable, Table } from "../parts/Table";
import { client } from "../session";

const STATES = { open: ReportState.OPEN, closed: ReportState.CLOSED };

const reasonOf = ({ reason }: Filed) =>
  reason === ReportReason.CHEATING ? cheating.cheating() : cheating.abuse();
const stateOf = ({ state }: Filed) =>
  state === ReportState.OPEN ? tag(cheating.open(), "bad") : tag(cheating.closed());

export function Reports() {
  const state = useLocation().query.state === "closed" ? "closed" : "open";
  const choices = Object.entries({ "": cheating.openReports(), closed: cheating.closedReports() });
  return (
    <Screen title={menu.reports()} about={cheating.aboutReports()}>
      <Filters fields={{ state: { label: shared.show(), choices } }} />
      <Panel>
        <ReportList state={state} />
      </Panel>
    </Screen>
  );
}

export function ReportList({
  state,
  playerId,
  reporterId,
  atFirst,
}: {
  state?: keyof typeof STATES;
  playerId?: string;
  reporterId?: string;
  atFirst?: number;
}) {
  return (
    <PagedTable
      open={() => reports(client, { state: state && STATES[state], playerId, reporterId })}
      keys={[state, playerId, reporterId]}
      atFirst={atFirst}
      empty={cheating.noReports({ state: state ?? (reporterId ? "own" : "") })}
      columns={[
        [shared.when(), ({ createdMs }) => at(createdMs)],
        [cheating.report(), (each) => <a href={`/console/reports/${each.id}`}>{reasonOf(each)}</a>],
        !playerId && [
          cheating.reported(),
          (each) => <PlayerLink id={each.playerId} name={each.displayName} />,
        ],
        !reporterId && [cheating.reporter(), (each) => <PlayerLink id={each.reporterId} />],
        [cheating.comment(), ({ comment }) => comment && <bdi>{comment}</bdi>, "prose"],
        !state && [shared.state(), stateOf],
        state === "closed" && [cheating.outcome(), ({ closedBy, why }) => `${closedBy}: ${why}`, "prose"],
      ]}
    />
  );
}

export function Report({ id }: { id: string }) {
  const found = useRead(() => getReport(client, id), [id]);
  const report = found.value?.report;
  const closing = report?.state === ReportState.OPEN && (
    <Change
      isForSupport
      label={cheating.close()}
      says={cheating.closeSays()}
      whyHint={cheating.closeHint()}
      tone="primary"
      make={({ why }) => closeReport(client, id, why)}
    />
  );
  const title = report
    ? cheating.reportOf({ name: nameOr(report.displayName, report.playerId) })
    : cheating.report();
  return (
    <Screen title={title} actions={closing}>
      <Loaded from={found}>{({ chat }) => report && <Evidence report={report} chat={chat} />}</Loaded>
    </Screen>
  );
}

function Evidence({ report, chat }: { report: Filed; chat: ChatMessage[] }) {
  const { playerId, reporterId, tableId, comment, createdMs, closedMs, closedBy, why } = report;
  const said = ({ kind, playerId: speaker }: ChatMessage) => {
    const text = kind.case === "phrase" ? phraseText(kind.value) : kind.value;
    return <bdi class={speaker === playerId ? "" : "muted"}>{text}</bdi>;
  };
  return (
    <>
      <Facts
        facts={[
          [shared.state(), stateOf(report)],
          [cheating.reason(), reasonOf(report)],
          [cheating.reported(), <PlayerLink key="reported" id={playerId} />],
          [cheating.reporter(), <PlayerLink key="reporter" id={reporterId} />],
          [shared.match(), matchLink(tableId)],
          [shared.when(), at(createdMs)],
        ]}
      />
      {closedMs > 0 && (
        <p class="callout">{cheating.wasClosed({ who: closedBy, when: when(closedMs), why })}</p>
      )}
      <Panel title={cheating.comment()}>
        <p class={comment ? "" : "muted"}>
          <bdi>{comment || cheating.noComment()}</bdi>
        </p>
      </Panel>
      <Panel title={cheating.chat()}>
        <Table
          rows={chat}
          empty={cheating.noChat()}
          columns={[
            [shared.when(), ({ sentMs }) => at(sentMs)],
            [
              shared.player(),
              (each) => [
                <PlayerLink key="name" id={each.playerId} />,
                " ",
                each.playerId === playerId && tag(cheating.reported(), "bad"),
              ],
            ],
            [cheating.said(), said, "prose"],
          ]}
        />
      </Panel>
    </>
  );
}
