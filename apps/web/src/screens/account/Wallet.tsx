/** The player's coins: what they have, what they can be given, and where each has gone. */

import { claimDailyGrant, claimTopUp, grants, statement } from "@tapete/sdk";
import type { Balance, StatementLine } from "@tapete/sdk/protos/v1/wallet";
import { useEffect } from "preact/hooks";
import { Page } from "../../frame/Page";
import { balance } from "../../session/account";
import { client } from "../../session/client";
import { CallButton } from "../../ui/CallButton";
import { Loaded, Loading, useLoad } from "../../ui/Loaded";
import { LongList } from "../../ui/LongList";
import { tell } from "../../ui/Toasts";
import { number, signed, time, words } from "../../words";
import { frame } from "../../words/frame";
import { wallet } from "../../words/screens/wallet";
import { Section } from "./parts";

const SOONEST_CHECK_MS = 5000;
const LATEST_CHECK_MS = 3_600_000;

export default function Wallet() {
  const coins = balance.value;
  return (
    <Page title={frame.wallet()}>
      {coins ? (
        <div class="two-columns narrow-first">
          <div class="stack">
            <dl class="panel coin-totals">
              {(["available", "held", "entered"] as const).map((part) => (
                <div key={part}>
                  <dt class="muted">{wallet[part]()}</dt>
                  <dd>{number(coins[part])}</dd>
                </div>
              ))}
            </dl>
            <Grants coins={coins} />
          </div>
          <Section title={wallet.statement()}>
            <LongList open={() => statement(client)} keys={[coins]} empty={wallet.noLines()}>
              {(lines) => <Statement lines={lines} />}
            </LongList>
          </Section>
        </div>
      ) : (
        <Loading />
      )}
    </Page>
  );
}

function Grants({ coins: { available, held, entered } }: { coins: Balance }) {
  const terms = useLoad(() => grants(client), []);
  useEffect(() => {
    const due = [terms.value?.dailyGrantMs, terms.value?.topUpMs].filter(Boolean).map(Number);
    const wait = Math.min(LATEST_CHECK_MS, ...due.map((ms) => ms - Date.now()));
    const timer = setTimeout(terms.reload, Math.max(SOONEST_CHECK_MS, wait));
    return () => clearTimeout(timer);
  }, [terms.value]);
  const offer = (label: string, nextMs: bigint, claim: typeof claimDailyGrant | typeof claimTopUp) => {
    const take = async () => {
      const { granted } = await claim(client);
      tell(wallet.granted({ count: granted }));
      terms.reload();
    };
    if (nextMs) return <p>{wallet.next({ when: time(nextMs) })}</p>;
    return (
      <CallButton call={take} isMain>
        {label}
      </CallButton>
    );
  };
  return (
    <Loaded from={terms}>
      {({ dailyGrant, dailyGrantMs, topUp, topUpMs, brokeBelow, reward, rewardsLeft }) => (
        <>
          {dailyGrant > 0 && (
            <Section title={wallet.daily()}>
              {offer(wallet.collect({ count: dailyGrant }), dailyGrantMs, claimDailyGrant)}
            </Section>
          )}
          {topUp > 0 && (
            <Section title={wallet.topUp()}>
              <p class="muted">{wallet.topUpMeans({ brokeBelow, topUp })}</p>
              {available + held + entered < brokeBelow && offer(wallet.takeTopUp(), topUpMs, claimTopUp)}
            </Section>
          )}
          {reward > 0 && (
            <Section title={wallet.rewards()}>
              <p class="muted">{wallet.rewardsMean({ reward, rewardsLeft })}</p>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

function Statement({ lines }: { lines: StatementLine[] }) {
  return (
    <table class="statement">
      <thead>
        <tr>
          <th>{wallet.what()}</th>
          <th class="figure">{wallet.amount()}</th>
          <th class="figure">{wallet.balance()}</th>
        </tr>
      </thead>
      <tbody>
        {lines.map((line) => {
          const { position, timeMs, amount, tableId, tournamentId } = line;
          const path = tournamentId ? `/tournaments/${tournamentId}` : tableId && `/matches/${tableId}`;
          const label = words.statementLine(line);
          return (
            <tr key={String(position)}>
              <th scope="row">
                {path ? <a href={path}>{label}</a> : label}
                <small class="muted">{time(timeMs)}</small>
              </th>
              <td class={`figure ${amount < 0 ? "loss" : "gain"}`}>{signed(amount)}</td>
              <td class="figure">{number(line.balance)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
