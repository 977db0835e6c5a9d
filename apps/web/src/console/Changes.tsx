/** The record of what the staff have changed. */

import type { OperatorChange } from "@tapete/sdk/protos/v1/operations";
import { StaffService } from "@tapete/sdk/protos/v1/staff";
import { useLocation } from "preact-iso";
import { capital } from "../words";
import { menu, record } from "../words/console/frame";
import { shared } from "../words/console/parts";
import { Filters } from "./parts/Filters";
import { DAY_MS, percent } from "./parts/formats";
import { at, note, Panel, Screen } from "./parts/layout";
import { matchLink, PlayerLink, shortId } from "./parts/links";
import { itemsOf } from "./parts/reading";
import { PagedTable } from "./parts/Table";
import { isShare } from "./running/live-settings";
import { client, hasRole } from "./session";

const TO_A_PLAYER = /^(credit|debit|refund|suspend|reinstate|rename|reset name|delete account|download data)/;

export function Changes() {
  const { text, who, from, to } = useLocation().query;
  const ms = (day = "", more = 0) => BigInt(Date.parse(day) + more || 0);
  return (
    <Screen title={menu.changes()} about={record.about()}>
      <Filters
        action={shared.search()}
        fields={{
          text: { label: record.words(), type: "search", maxLength: 200 },
          who: { label: record.madeBy() },
          from: { label: shared.firstDay(), type: "date" },
          to: { label: shared.lastDay(), type: "date" },
        }}
      />
      <Panel>
        <ChangeList
          filter={{ text, who, fromMs: ms(from), beforeMs: ms(to, DAY_MS) }}
          empty={text || who || from || to ? record.noneFound() : record.none()}
        />
      </Panel>
    </Screen>
  );
}

interface Props {
  filter: { text?: string; who?: string; target?: string; fromMs?: bigint; beforeMs?: bigint };
  empty: string;
  atFirst?: number;
}

export function ChangeList({ filter, ...rest }: Props) {
  return (
    <PagedTable
      {...rest}
      open={() => itemsOf(client.pages(StaffService.method.searchChanges, { filter }), "changes")}
      keys={Object.values(filter)}
      columns={[
        [shared.when(), ({ timeMs }) => at(timeMs)],
        [record.who(), ({ who }) => who],
        [record.what(), (change) => [capital(actionOf(change)), note(matchOf(change.tableId))]],
        !filter.target && [record.target(), targetOf],
        [shared.why(), ({ why }) => why, "prose"],
      ]}
    />
  );
}

/** A setting's values are recorded as JSON, with a rake or a share in basis points. */
function actionOf({ action, target }: OperatorChange): string {
  if (!/^(un)?set from /.test(action)) return action;
  const shown = action.replaceAll("null", "the value for all games");
  return isShare(target) ? shown.replace(/\d+/g, (points) => percent(Number(points))) : shown;
}

/** An auditor can open none of the pages that a change leads to. */
function matchOf(tableId: string) {
  const text = tableId && shared.matchNamed({ id: shortId(tableId) });
  return hasRole("auditor") ? text : matchLink(tableId, text);
}

function targetOf({ action, target }: OperatorChange) {
  if (hasRole("auditor")) return target;
  if (TO_A_PLAYER.test(action)) return <PlayerLink id={target} />;
  if (action === "void") return matchOf(target);
  if (action === "close report") return <a href={`/console/reports/${target}`}>{shortId(target)}</a>;
  return target;
}
