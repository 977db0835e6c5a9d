/** The fairness check of a finished match, in plain words: what it proved, and what it did not. */

import "./Fairness.css";
import { checkLog, fetchLog, Unverified } from "@tapete/sdk/checking";
import { TableService } from "@tapete/sdk/protos/v1/table";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { Dialog } from "../../ui/Dialog";
import { Loaded, useLoad } from "../../ui/Loaded";
import { saveFile } from "../../ui/save-file";
import { fairness } from "../../words/fairness";
import { witnessed } from "./witness";

type Verdict = { log: string } & ({ proved: string[]; unproved: string[] } | { problem: string });

export function FairnessButton({ tableId }: { tableId: string }) {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button type="button" class="button" onClick={() => setIsOpen(true)}>
        {fairness.title()}
      </button>
      {isOpen && (
        <Dialog title={fairness.title()} onClose={() => setIsOpen(false)}>
          <Fairness tableId={tableId} />
        </Dialog>
      )}
    </>
  );
}

function Fairness({ tableId }: { tableId: string }) {
  const items = (sentences: string[]) => sentences.map((each) => <li key={each}>{each}</li>);
  return (
    <Loaded from={useLoad(() => judge(tableId), [tableId])}>
      {(verdict) => (
        <>
          {"problem" in verdict ? (
            <div role="alert">
              <p class="loss">{fairness.failed()}</p>
              <p lang="en">{verdict.problem}</p>
            </div>
          ) : (
            <>
              <h3>{fairness.proved()}</h3>
              <ul class="claims proved" aria-label={fairness.proved()}>
                {items(verdict.proved)}
              </ul>
              <h3>{fairness.notProved()}</h3>
              <ul class="claims muted" aria-label={fairness.notProved()}>
                {items(verdict.unproved)}
              </ul>
            </>
          )}
          <button
            type="button"
            class="button"
            onClick={() => saveFile(new Blob([verdict.log]), `${tableId}.jsonl`)}
          >
            {fairness.save()}
          </button>
        </>
      )}
    </Loaded>
  );
}

async function judge(tableId: string): Promise<Verdict> {
  const [log, { keys }, seen] = await Promise.all([
    fetchLog(client, tableId),
    client.call(TableService.method.listKeys, {}),
    witnessed(tableId),
  ]);
  if (seen && "problem" in seen) return { log, ...seen };
  try {
    const { seal, entries } = checkLog(
      log,
      keys.map(({ key }) => key),
    );
    if (seal.table !== tableId || (seen && seen.hash !== seal.hash)) {
      return { log, problem: "The log is not the one that this match ended with." };
    }
    const proved = [
      seen ? fairness.secretKept() : fairness.secretLogged(),
      seen?.usedOwnSeed && fairness.ownSeed(),
      seen && fairness.receipts({ count: seen.receipts }),
      fairness.chain({ count: entries.length }),
      fairness.seal(),
    ];
    const unproved = [
      !seen && fairness.notSeen(),
      seen && !seen.usedOwnSeed && fairness.noSeed(),
      fairness.rules(),
      fairness.peeking(),
    ];
    const said = (all: (string | false | undefined)[]) => all.filter((each) => typeof each === "string");
    return { log, proved: said(proved), unproved: said(unproved) };
  } catch (error) {
    if (error instanceof Unverified) return { log, problem: error.message };
    throw error;
  }
}
