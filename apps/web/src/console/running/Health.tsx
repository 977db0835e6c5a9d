/** Whether each service is well, the events that have stuck, and what would hurt in public. */

import { LobbyAdminService } from "@tapete/sdk/protos/v1/lobby_admin";
import { OperationsService } from "@tapete/sdk/protos/v1/operations";
import { gameName } from "../../session/offers";
import { sentenceFor } from "../../ui/Toasts";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { health } from "../../words/console/running";
import { Change } from "../parts/Change";
import { at, Facts, note, Panel, Screen, tag } from "../parts/layout";
import { itemsOf, useLive, useRead } from "../parts/reading";
import { LoadedTable, PagedTable } from "../parts/Table";
import { client } from "../session";

const { method } = OperationsService;
const SERVICES = ["lobby", "table", "wallet", "jackpot"] as const;
type Service = (typeof SERVICES)[number];

export function Health() {
  return (
    <Screen title={menu.health()}>
      <Panel title={health.services()} about={health.aboutServices()}>
        <Services />
      </Panel>
      <Panel title={health.parked()} about={health.aboutParked()}>
        {SERVICES.map((service) => (
          <Parked key={service} service={service} />
        ))}
      </Panel>
    </Screen>
  );
}

export function Services() {
  return (
    <Facts
      facts={SERVICES.map((service) => [health[service](), <State key={service} service={service} />])}
    />
  );
}

/** Each is asked by itself, so that one that is down keeps no other from being shown. */
function State({ service }: { service: Service }) {
  const { value } = useLive(async () => {
    try {
      const [{ problem }, { events }] = await Promise.all([
        client.call(method.getHealth, { service }, { service }),
        client.call(method.listParkedEvents, { service, pageSize: 1 }, { service }),
      ]);
      return { problem, hasParked: events.length > 0 };
    } catch (error) {
      return { problem: sentenceFor(error), hasParked: false };
    }
  });
  if (!value) return <>…</>;
  if (value.problem) return <>{[tag(health.failing(), "bad"), note(value.problem)]}</>;
  return value.hasParked ? tag(health.parked(), "bad") : tag(health.serving(), "good");
}

function Parked({ service }: { service: Service }) {
  const retrying = (label: string, ids: string[]) => (
    <Change
      label={label}
      subject={ids[0] ?? health[service]()}
      says={health.retrySays()}
      make={async ({ why }) => {
        const { retried } = await client.call(method.retryParkedEvents, { service, ids, why }, { service });
        return health.retried({ count: retried });
      }}
    />
  );
  return (
    <section class="parked stack" aria-label={health[service]()}>
      <header class="titled">
        <h3>{health[service]()}</h3>
        {retrying(health.retryAll(), [])}
      </header>
      <PagedTable
        open={() => itemsOf(client.pages(method.listParkedEvents, { service }, { service }), "events")}
        atFirst={10}
        empty={health.noneParked()}
        columns={[
          [shared.when(), ({ createdMs }) => at(createdMs)],
          [health.consumer(), ({ consumer }) => consumer],
          [health.error(), ({ id, error }) => [error, note(id)], "prose"],
          [shared.actions(), ({ id }) => retrying(health.retry(), [id]), "actions"],
        ]}
      />
    </section>
  );
}

export function LaunchChecks() {
  const found = useRead(async () => {
    const { checks } = await client.call(LobbyAdminService.method.listLaunchChecks, {});
    return checks.toSorted((one, other) => Number(one.ok) - Number(other.ok));
  });
  return (
    <Screen title={menu.checks()} about={health.aboutChecks()}>
      <Panel>
        <LoadedTable
          from={found}
          columns={[
            [shared.state(), ({ ok }) => (ok ? tag(health.passes(), "good") : tag(health.fails(), "bad"))],
            [
              health.check(),
              ({ code, game }) => [<code key="code">{code}</code>, note(game && gameName(game))],
            ],
            [health.finding(), ({ sentence }) => <span lang="en">{sentence}</span>, "prose"],
          ]}
        />
      </Panel>
    </Screen>
  );
}
