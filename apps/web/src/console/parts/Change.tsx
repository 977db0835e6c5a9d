/** The one way in which anything is changed: a button, and a dialog that says what will happen and asks why. */

import { signal } from "@preact/signals";
import { TapeteError } from "@tapete/sdk";
import { useEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { Dialog } from "../../ui/Dialog";
import { sentenceFor, tell } from "../../ui/Toasts";
import { common } from "../../words/common";
import { typing } from "../../words/console/parts";
import { hasRole } from "../session";
import { type Field, Mistyped, text } from "./fields";
import { Input } from "./Input";
import { changesMade } from "./reading";

export type Fields<Values> = { [Name in keyof Values]: Field<Values[Name]> };

interface Props<Values> {
  /** The button's words. */
  label: string;
  /** What it is done to. */
  subject?: string;
  /** What will happen. */
  says: string;
  fields?: Fields<Values>;
  /** Without it, only an operator has the button. */
  isForSupport?: boolean;
  tone?: "primary" | "grave";
  /** Who is shown the reason, if not only the staff. */
  whyHint?: string;
  /** `key` is the same for each try from one dialog. A string that it gives is told as the result. */
  make(values: Values & { why: string; key: string }): Promise<unknown>;
}

type Proposal = Props<Record<string, unknown>>;

const LONGEST_WHY = 500;
const MOST_IN_ONE_COLUMN = 5;
/** The wallet keeps these as a key's answer, so nothing was paid under it, and another amount needs another. */
const SPENDS_THE_KEY = ["INSUFFICIENT_COINS", "TOO_MANY_COINS"];

/** As it was when its button was pressed, so that a list which moves meanwhile cannot change its target. */
const proposal = signal<Proposal>();

const newKey = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

function close(): void {
  proposal.value = undefined;
}

export function Change<Values = unknown>(props: Props<Values>) {
  if (!props.isForSupport && !hasRole("operator")) return null;
  const open = () => {
    proposal.value = props as Proposal;
  };
  return (
    <button type="button" class={`button ${props.tone ?? ""}`} aria-haspopup="dialog" onClick={open}>
      {props.label}
    </button>
  );
}

export function ChangeDialog() {
  useEffect(() => close, [useLocation().path]);
  return proposal.value ? <Asking {...proposal.value} /> : null;
}

function Asking({ label, subject, says, fields, whyHint = typing.whyHint(), make }: Proposal) {
  const why = text(typing.why(), { hint: whyHint, maxLength: LONGEST_WHY });
  const all = Object.entries<Field<unknown>>({ ...fields, why });
  const [typed, setTyped] = useState(
    Object.fromEntries(all.map(([name, { initial = "" }]) => [name, initial])),
  );
  const [key, setKey] = useState(newKey);
  const [state, setState] = useState<{ wasTried?: boolean; isBusy?: boolean; failure?: string }>({});
  const asked = all
    .filter(([, field]) => field.isAsked?.(typed) ?? true)
    .map(([name, field]) => ({ name, field, ...reading(field, typed[name]?.trim() ?? "") }));

  const submit = async (event: Event) => {
    event.preventDefault();
    if (state.isBusy) return;
    const isSound = asked.every(({ problem }) => !problem);
    setState({ wasTried: true, isBusy: isSound });
    if (!isSound) return;
    try {
      const values = Object.fromEntries(asked.map(({ name, value }) => [name, value]));
      const result = await make({ ...values, why: String(values.why), key });
      if (proposal.value?.make === make) close();
      tell(typeof result === "string" ? result : typing.done());
    } catch (error) {
      if (error instanceof TapeteError && SPENDS_THE_KEY.includes(error.reason)) setKey(newKey());
      setState({ wasTried: true, failure: failureOf(error) });
      if (proposal.value?.make !== make) tell(failureOf(error));
    }
    changesMade.value++;
  };

  return (
    <Dialog title={subject ? `${label}: ${subject}` : label} onClose={close}>
      <form class={`change ${all.length > MOST_IN_ONE_COLUMN ? "long" : ""}`} noValidate onSubmit={submit}>
        <p>{says}</p>
        {asked.map(({ name, field, echo, problem }, index) => (
          <Input
            key={name}
            field={field.isOptional ? { ...field, label: typing.optional({ label: field.label }) } : field}
            text={typed[name] ?? ""}
            onText={(now) => setTyped((before) => ({ ...before, [name]: now }))}
            echo={echo}
            problem={state.wasTried ? problem : undefined}
            isFirst={!index}
          />
        ))}
        {state.failure && (
          <p class="callout bad" role="alert">
            {state.failure}
          </p>
        )}
        <div class="row">
          <button type="button" class="button" onClick={close}>
            {typing.back()}
          </button>
          <button type="submit" class="button primary" aria-disabled={state.isBusy}>
            {state.isBusy ? common.loading() : label}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function reading(field: Field<unknown>, typed: string): { value?: unknown; echo?: string; problem?: string } {
  try {
    return { value: field.read(typed), echo: typed && field.echo?.(typed) };
  } catch (error) {
    if (error instanceof Mistyped) return { problem: error.message };
    throw error;
  }
}

function failureOf(error: unknown): string {
  if (error instanceof Mistyped) return error.message;
  const sentence = sentenceFor(error);
  if (!(error instanceof TapeteError)) return sentence;
  if (error.reason === "KEY_REUSED") return typing.keyReused();
  return error.isPassing ? `${sentence} ${typing.safeToRepeat()}` : sentence;
}
