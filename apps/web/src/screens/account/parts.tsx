/** What the player's own screens are put together from. */

import "./account.css";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { noteLeavingToSignIn } from "../../session/credentials";
import { BRAND } from "../../ui/brand";
import { useCall } from "../../ui/CallButton";
import { signingIn } from "../../words/screens/signing-in";

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class="panel stack" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {children}
    </section>
  );
}

interface FieldProps {
  label: string;
  /** The button's words. */
  action: string;
  /** Those of the input. Its first value is `defaultValue`. */
  input: Record<string, string | number | boolean | undefined>;
  submit(value: string, form: HTMLFormElement): Promise<unknown>;
}

/** A form of one field. */
export function FieldForm({ label, action, input, submit }: FieldProps) {
  const [run, isBusy] = useCall();
  const id = useId();
  return (
    <form
      class="field-form"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        void run(() => submit(String(new FormData(form).get("value")), form));
      }}
    >
      <label for={id}>{label}</label>
      <input id={id} name="value" autocomplete="off" {...input} />
      <button type="submit" class="button" aria-disabled={isBusy}>
        {action}
      </button>
    </form>
  );
}

/** To the operator's own page. It has a target so that the router leaves it alone, even on this origin. */
export function SignInLink() {
  return (
    <a class="button primary" href={BRAND.signInUrl} target="_top" onClick={noteLeavingToSignIn}>
      {signingIn.signIn()}
    </a>
  );
}
