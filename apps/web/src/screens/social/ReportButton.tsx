/** Reporting a player to the operator. */

import "./social.css";
import { matches, ReportReason, reportPlayer } from "@tapete/sdk";
import { useState } from "preact/hooks";
import { client } from "../../session/client";
import { useCall } from "../../ui/CallButton";
import { Dialog } from "../../ui/Dialog";
import { nameOf } from "../../ui/PlayerName";
import { sentenceFor } from "../../ui/Toasts";
import { common } from "../../words/common";
import { social } from "../../words/social";

const LONGEST_COMMENT = 500;
const MOST_MATCHES_SEARCHED = 50;
const REASONS = [
  [ReportReason.ABUSE, social.abuse],
  [ReportReason.CHEATING, social.cheating],
] as const;

interface Props {
  id: string;
  /** Where it happened. By default, the last match that the two played. */
  tableId?: string;
}

export function ReportButton(props: Props) {
  const [isOpen, setIsOpen] = useState(false);
  const close = () => setIsOpen(false);
  return (
    <>
      <button type="button" class="button" aria-haspopup="dialog" onClick={() => setIsOpen(true)}>
        {social.report()}
      </button>
      {isOpen && (
        <Dialog title={social.reportTitle()} onClose={close}>
          <ReportForm {...props} onClose={close} />
        </Dialog>
      )}
    </>
  );
}

/** It says how it went by itself, since a dialog covers the toasts. */
function ReportForm({ id, tableId, onClose }: Props & { onClose(): void }) {
  const [run, isBusy] = useCall();
  const [isSent, setIsSent] = useState(false);
  const [problem, setProblem] = useState("");
  const send = async (fields: FormData) => {
    const details = {
      tableId: tableId ?? (await lastTableWith(id)),
      comment: String(fields.get("comment")).replace(/\s+/g, " "),
    };
    await reportPlayer(client, id, Number(fields.get("reason")), details);
    setIsSent(true);
  };
  if (isSent) {
    return (
      <>
        <p role="alert">{social.reported()}</p>
        <button type="button" class="button" ref={(button) => button?.focus()} onClick={onClose}>
          {common.close()}
        </button>
      </>
    );
  }
  return (
    <form
      class="stack report"
      onSubmit={(event) => {
        event.preventDefault();
        const fields = new FormData(event.currentTarget);
        void run(() => send(fields).catch((error) => setProblem(sentenceFor(error))));
      }}
    >
      <fieldset>
        <legend>{social.reportWhy({ name: nameOf(id) })}</legend>
        {REASONS.map(([reason, label]) => (
          <label key={reason} class="tick">
            <input type="radio" name="reason" value={reason} required />
            {label()}
          </label>
        ))}
      </fieldset>
      <label class="stack">
        {social.comment()}
        <textarea name="comment" rows={3} maxLength={LONGEST_COMMENT} />
      </label>
      <p class="muted">{social.reportMeans()}</p>
      {problem && (
        <p class="loss" role="alert">
          {problem}
        </p>
      )}
      <button type="submit" class="button primary" aria-disabled={isBusy}>
        {social.sendReport()}
      </button>
    </form>
  );
}

async function lastTableWith(player: string): Promise<string | undefined> {
  let searched = 0;
  for await (const match of matches(client)) {
    if (match.playerIds.includes(player)) return match.tableId;
    if (++searched === MOST_MATCHES_SEARCHED) break;
  }
  return undefined;
}
