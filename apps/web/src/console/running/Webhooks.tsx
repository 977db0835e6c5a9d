import { webhooks } from "@tapete/sdk";
import { WebhookService, type WebhookState } from "@tapete/sdk/protos/v1/webhooks";
import { number } from "../../words";
import { menu } from "../../words/console/frame";
import { shared } from "../../words/console/parts";
import { hooks } from "../../words/console/running";
import { Change } from "../parts/Change";
import { optional, whole } from "../parts/fields";
import { when } from "../parts/formats";
import { note, Panel, Screen, tag } from "../parts/layout";
import { useLive } from "../parts/reading";
import { LoadedTable } from "../parts/Table";
import { client } from "../session";

const { method } = WebhookService;

export const useWebhooks = () => useLive(() => webhooks(client));

export function Webhooks() {
  const found = useWebhooks();
  return (
    <Screen title={menu.webhooks()} about={hooks.about()}>
      <Panel>
        <LoadedTable
          from={found}
          empty={hooks.none()}
          columns={[
            [shared.name(), ({ name, host }) => [name, note(host)]],
            [shared.state(), stateOf, "prose"],
            [hooks.position(), ({ position }) => number(position), "figure"],
            [hooks.behind(), ({ behind }) => number(behind), "figure"],
            [
              shared.actions(),
              ({ name, position }) => (
                <Change
                  label={hooks.resume()}
                  subject={name}
                  says={hooks.resumeSays()}
                  fields={{
                    afterPosition: optional(whole(hooks.after(), { hint: hooks.afterHint({ position }) })),
                  }}
                  make={({ afterPosition, why }) =>
                    client.call(method.resumeWebhook, { name, afterPosition, why })
                  }
                />
              ),
              "actions",
            ],
          ]}
        />
      </Panel>
    </Screen>
  );
}

function stateOf({ failures, problem, retryMs, behind }: WebhookState) {
  if (!failures) return tag(behind ? hooks.sending() : hooks.upToDate(), "good");
  return [
    tag(hooks.failed({ count: failures }), "bad"),
    note(problem),
    note(hooks.nextTry({ when: when(retryMs) })),
  ];
}
