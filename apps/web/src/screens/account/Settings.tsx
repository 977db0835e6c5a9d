/** What the player chooses for this device. */

import type { Signal } from "@preact/signals";
import { preferences } from "../../session/preferences";
import { capital, LANGUAGES } from "../../words";
import { account } from "../../words/screens/account";
import { Section } from "./parts";

const ownName = (tag: string) => capital(new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag);

export function Settings() {
  const languages = Object.fromEntries(LANGUAGES.map((tag) => [tag, ownName(tag)]));
  return (
    <Section title={account.settings()}>
      <Choice
        label={account.language()}
        chosen={preferences.language}
        options={{ "": account.automatic(), ...languages }}
        onChange={() => location.reload()}
      />
      <Choice
        label={account.sound()}
        chosen={preferences.sound}
        options={{ on: account.on(), off: account.off() }}
      />
      <Choice
        label={account.pace()}
        chosen={preferences.pace}
        options={{ calm: account.calm(), quick: account.quick() }}
      />
      <p class="muted">{account.paceMeans()}</p>
    </Section>
  );
}

interface ChoiceProps {
  label: string;
  chosen: Signal<string>;
  /** The words for each value. */
  options: Record<string, string>;
  onChange?(): void;
}

function Choice({ label, chosen, options, onChange }: ChoiceProps) {
  return (
    <label class="row spread setting">
      <span>{label}</span>
      <select
        value={chosen.value}
        onChange={(event) => {
          chosen.value = event.currentTarget.value;
          onChange?.();
        }}
      >
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
