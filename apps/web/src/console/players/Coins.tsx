/** A player's balance, crediting and debiting it, and what has moved it. */

import { adjust, balance, statement } from "@tapete/sdk";
import type { StatementLine } from "@tapete/sdk/protos/v1/wallet";
import { Loaded } from "../../ui/Loaded";
import { number, words } from "../../words";
import { shared } from "../../words/console/parts";
import { changing, player } from "../../words/console/people";
import { wallet } from "../../words/screens/wallet";
import { Change } from "../parts/Change";
import { coins } from "../parts/fields";
import { at, Facts, gain, Panel } from "../parts/layout";
import { matchLink } from "../parts/links";
import { useRead } from "../parts/reading";
import { PagedTable } from "../parts/Table";
import { client } from "../session";

const PARTS = ["available", "held", "entered"] as const;

export function Coins({ id, name }: { id: string; name: string }) {
  const found = useRead(() => balance(client, id), [id]);
  const adjusting = (way: "credit" | "debit") => (
    <Change
      key={way}
      label={changing[way]()}
      subject={name}
      says={changing[`${way}Says`]()}
      whyHint={changing.ledgerHint()}
      fields={{ amount: coins(shared.coins()) }}
      make={async ({ amount, why, key }) => {
        const after = await adjust(client, id, way === "credit" ? amount : -amount, why, `console-${key}`);
        return changing.hasNow({ name, balance: after });
      }}
    />
  );
  return (
    <Panel title={shared.coins()} actions={[adjusting("credit"), adjusting("debit")]}>
      <Loaded from={found}>
        {(own) => <Facts isLarge facts={PARTS.map((part) => [wallet[part](), number(own[part])])} />}
      </Loaded>
    </Panel>
  );
}

export function Statement({ id, atFirst }: { id: string; atFirst: number }) {
  return (
    <PagedTable
      open={() => statement(client, id)}
      keys={[id]}
      atFirst={atFirst}
      empty={wallet.noLines()}
      columns={[
        [shared.when(), ({ timeMs }) => at(timeMs)],
        [wallet.what(), labelOf],
        [player.byAndWhy(), ({ who, why }) => who && `${who}: ${why}`, "prose"],
        [wallet.amount(), ({ amount }) => gain(amount), "figure"],
        [wallet.balance(), ({ balance }) => number(balance), "figure"],
      ]}
    />
  );
}

function labelOf(line: StatementLine) {
  const label = words.statementLine(line);
  if (line.tournamentId) return <a href={`/console/tournaments/${line.tournamentId}`}>{label}</a>;
  return matchLink(line.tableId, label) || label;
}
