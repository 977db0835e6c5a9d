/** The fairness check of a finished match, in plain words: what it proved, and what it did not. */

import "./Fairness.css";
import { checkLog, fetchLog, keysOfServer, Unverified } from "@tapete/sdk/checking";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { Dialog } from "../../ui/Dialog";
import { Loaded, useLoad } from "../../ui/Loaded";
import { saveFile } from "../../ui/save-file";
import { fairness } from "../../words/fairness";
import { type InPublicLog, inPublicLog } from "./public-log";
import { witnessed } from "./witness";

type Verdict = { log: string } & InPublicLog;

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
  const saver = (label: string, text: string | undefined, name: string) =>
    text && (
      <button type="button" class="button" onClick={() => saveFile(new Blob([text]), name)}>
        {label}
      </button>
    );
  return (
    <Loaded from={useLoad<Verdict>((_, show) => judge(tableId, show), [tableId])}>
      {(verdict) => (
        <>
          {"problem" in verdict ? (
            <div role="alert">
              <p class="loss">{"evidence" in verdict ? fairness.logFailed() : fairness.failed()}</p>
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
          <div class="savers">
            {saver(fairness.save(), verdict.log, `${tableId}.jsonl`)}
            {"proof" in verdict && saver(fairness.saveProof(), verdict.proof, `${tableId}.tlog-proof`)}
            {saver(fairness.saveCheckpoint(), verdict.evidence, "checkpoint.txt")}
          </div>
        </>
      )}
    </Loaded>
  );
}

/** The public log can be some seconds behind a match, so all else is shown first. */
async function judge(tableId: string, show: (verdict: Verdict) => void): Promise<Verdict> {
  const [log, keys, seen] = await Promise.all([
    fetchLog(client, tableId),
    keysOfServer(client),
    witnessed(tableId),
  ]);
  if (seen && "problem" in seen) return { log, ...seen };
  try {
    const checked = checkLog(log, keys);
    const { seal, entries } = checked;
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
    show({ log, proved: said(proved), unproved: [fairness.asking(), ...said(unproved)] });
    const logged = await inPublicLog(checked, keys);
    if ("problem" in logged) return { log, ...logged };
    return {
      log,
      ...logged,
      proved: [...said(proved), ...logged.proved],
      unproved: [...logged.unproved, ...said(unproved)],
    };
  } catch (error) {
    if (error instanceof Unverified) return { log, problem: error.message };
    throw error;
  }
}
