import { type DailyLimit, playLimits } from "@tapete/sdk";
import { Loaded } from "../../ui/Loaded";
import { player } from "../../words/console/people";
import { when } from "../parts/formats";
import { Facts, note, Panel, tag } from "../parts/layout";
import { useRead } from "../parts/reading";
import { client } from "../session";

/** Those that the player has set on their own play. Nobody else can change them. */
export function Limits({ id }: { id: string }) {
  const found = useRead(() => playLimits(client, id), [id]);
  return (
    <Panel title={player.limits()}>
      <Loaded from={found}>
        {({ stake, loss, excludedUntilMs }) => (
          <Facts
            facts={[
              [player.stakeLimit(), described(stake)],
              [player.lossLimit(), described(loss)],
              [player.excludedUntil(), excludedUntilMs > 0 && tag(when(excludedUntilMs), "bad")],
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function described(limit?: DailyLimit) {
  if (!limit) return player.noLimit();
  const { coins, used, changesMs, nextCoins = -1n } = limit;
  const next = (nextCoins < 0 ? player.limitEnds : player.limitBecomes)({ nextCoins, when: when(changesMs) });
  return [player.limitUsed({ used, coins }), changesMs > 0 && note(next)];
}
