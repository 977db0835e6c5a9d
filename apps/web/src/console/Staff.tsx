/** The named tokens. They are made only by commands, so that a stolen one cannot make others. */

import { StaffService, type StaffToken } from "@tapete/sdk/protos/v1/staff";
import { entrance, menu, tokens } from "../words/console/frame";
import { shared } from "../words/console/parts";
import { Change } from "./parts/Change";
import { when } from "./parts/formats";
import { at, note, Panel, Screen, tag } from "./parts/layout";
import { itemsOf } from "./parts/reading";
import { PagedTable } from "./parts/Table";
import { client, staff } from "./session";

const { method } = StaffService;

export function Staff() {
  return (
    <Screen title={menu.staff()} about={tokens.about()}>
      <Panel>
        <PagedTable
          open={() => itemsOf(client.pages(method.listStaffTokens, {}), "tokens")}
          empty={tokens.none()}
          columns={[
            [
              shared.name(),
              ({ name }) => <a href={`/console/changes?who=${encodeURIComponent(name)}`}>{name}</a>,
            ],
            [tokens.role(), ({ role }) => entrance.role({ role })],
            [shared.state(), stateOf],
            [
              tokens.added(),
              ({ addedMs, addedBy, why }) => [at(addedMs), note(`${addedBy}: ${why}`)],
              "prose",
            ],
            [tokens.expires(), ({ expiresMs }) => at(expiresMs)],
            [shared.actions(), (token) => !token.revokedMs && <Revoke token={token} />, "actions"],
          ]}
        />
      </Panel>
      <Panel title={tokens.adding()} about={tokens.onlyByCommand()}>
        <p>{tokens.byLink()}</p>
        <code class="command">tapete admin console --role support --name marta</code>
        <p>{tokens.byToken()}</p>
        <code class="command">tapete admin staff add back-end --name shop --why "The shop"</code>
      </Panel>
    </Screen>
  );
}

function stateOf({ id, revokedMs, linkExpiresMs }: StaffToken) {
  if (revokedMs) return [tag(tokens.revoked(), "bad"), note(when(revokedMs))];
  if (linkExpiresMs > Date.now()) return tag(tokens.linkUnused());
  if (linkExpiresMs) return tag(tokens.linkExpired());
  return tag(id === staff.value?.id ? tokens.yours() : tokens.active(), "good");
}

function Revoke({ token: { id, name } }: { token: StaffToken }) {
  return (
    <Change
      label={tokens.revoke()}
      subject={name}
      says={id === staff.value?.id ? tokens.revokeOwnSays() : tokens.revokeSays()}
      tone="grave"
      make={({ why }) => client.call(method.revokeStaffToken, { id, why })}
    />
  );
}
