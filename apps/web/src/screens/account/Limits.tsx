/** The limits that a player sets on their own play. */

import { type DailyLimit, excludeUntil, playLimits, setLossLimit, setStakeLimit } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { CallButton } from "../../ui/CallButton";
import { ConfirmButton } from "../../ui/ConfirmButton";
import { Loaded, useLoad } from "../../ui/Loaded";
import { time } from "../../words";
import { account } from "../../words/screens/account";
import { FieldForm, Section } from "./parts";

const DAY_MS = 86_400_000;
const EXCLUSION_DAYS = [1, 7, 30, 180, 365, 1825];
const MOST_COINS = 1e12;

export function Limits() {
  const limits = useLoad(() => playLimits(client), []);
  const setBy = (set: typeof setStakeLimit) => (coins: number | null) =>
    set(client, coins).then(limits.reload);
  return (
    <Section title={account.limits()}>
      <Loaded from={limits}>
        {({ stake, loss, excludedUntilMs }) => (
          <>
            <p class="muted">{account.limitsMean()}</p>
            <Limit label={account.stakeLimit()} limit={stake} set={setBy(setStakeLimit)} />
            <Limit label={account.lossLimit()} limit={loss} set={setBy(setLossLimit)} />
            <Exclusion untilMs={Number(excludedUntilMs)} onChange={limits.reload} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

interface LimitProps {
  label: string;
  limit: DailyLimit | undefined;
  set(coins: number | null): Promise<void>;
}

function Limit({ label, limit, set }: LimitProps) {
  const isEnding = limit?.changesMs && limit.nextCoins === undefined;
  return (
    <fieldset class="stack divided" aria-label={label}>
      <FieldForm
        label={label}
        action={account.setLimit()}
        input={{ type: "number", inputMode: "numeric", min: 0, max: MOST_COINS, required: true }}
        submit={(coins, form) => set(Number(coins)).then(() => form.reset())}
      />
      <div class="row spread">
        <p role="status">{limit ? stateOf(limit) : account.noLimit()}</p>
        {limit && !isEnding && <CallButton call={() => set(null)}>{account.removeLimit()}</CallButton>}
      </div>
    </fieldset>
  );
}

function stateOf({ coins, left, changesMs, nextCoins }: DailyLimit): string {
  const now = account.limitIs({ coins, left });
  if (!changesMs) return now;
  const when = time(changesMs);
  return `${now} ${nextCoins === undefined ? account.limitEnds({ when }) : account.limitRises({ when, coins: nextCoins })}`;
}

function Exclusion({ untilMs, onChange }: { untilMs: number; onChange(): void }) {
  const [days, setDays] = useState(1);
  const end = () => Math.max(untilMs, Date.now() + days * DAY_MS);
  return (
    <div class="stack divided">
      <h3>{account.exclusion()}</h3>
      <p class="muted">{account.exclusionMeans()}</p>
      {untilMs > 0 && <b role="status">{account.excluded({ when: time(untilMs) })}</b>}
      <div class="row">
        <select
          aria-label={account.exclusionLength()}
          value={days}
          onChange={(event) => setDays(Number(event.currentTarget.value))}
        >
          {EXCLUSION_DAYS.map((count) => (
            <option key={count} value={count}>
              {account.days({ count })}
            </option>
          ))}
        </select>
        <ConfirmButton
          label={account.exclude()}
          call={() => excludeUntil(client, new Date(end())).then(onChange)}
        >
          <p>{account.excludeWarning({ when: time(end()) })}</p>
        </ConfirmButton>
      </div>
    </div>
  );
}
