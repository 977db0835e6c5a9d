import { pruneLogs, retention } from "@tapete/sdk";
import type { Retention as State } from "@tapete/sdk/protos/v1/table";
import { Loaded } from "../../ui/Loaded";
import { number } from "../../words";
import { menu } from "../../words/console/frame";
import { pruning } from "../../words/console/running";
import { Change } from "../parts/Change";
import { whole } from "../parts/fields";
import { Facts, Panel, Screen } from "../parts/layout";
import { useRead } from "../parts/reading";
import { client } from "../session";

export function Retention() {
  const found = useRead(() => retention(client));
  return (
    <Screen title={menu.retention()} about={pruning.about()}>
      <Loaded from={found}>{(state) => <Periods state={state} />}</Loaded>
    </Screen>
  );
}

function Periods({ state }: { state: State }) {
  const { prunedThrough, deletedThrough, prunableThrough, prunableMatches, moreMatches, obstacle } = state;
  const canPrune = prunableThrough > prunedThrough;
  const prune = canPrune && (
    <Change
      label={pruning.prune()}
      says={pruning.pruneSays()}
      tone="grave"
      fields={{ throughPeriod: whole(pruning.through(), { hint: pruning.atMost({ prunableThrough }) }) }}
      make={({ throughPeriod, why }) => pruneLogs(client, throughPeriod, why)}
    />
  );
  return (
    <Panel title={pruning.periods()} actions={prune}>
      <Facts
        isLarge
        facts={[
          [pruning.pruned(), pruning.upTo({ period: prunedThrough })],
          [pruning.prunable(), pruning.upTo({ period: canPrune ? prunableThrough : 0 })],
          [pruning.matches(), canPrune && `${number(prunableMatches)}${moreMatches ? "+" : ""}`],
        ]}
      />
      {deletedThrough < prunedThrough && <p class="callout">{pruning.deleting()}</p>}
      {obstacle > 0 && <p class="callout">{pruning.obstacle({ obstacle, period: prunableThrough + 1n })}</p>}
    </Panel>
  );
}
