import { number, words } from "../../words";
import { hosting } from "../../words/screens/private-tables";
import { offerOf } from "./catalogue";

/** The options of a private table or a tournament that are not as at public tables. */
export function ChangedOptions({ game, options }: { game: string; options: Record<string, bigint> }) {
  const changed = offerOf(game)?.options.filter(({ name, value }) => (options[name] ?? value) !== value);
  if (!changed?.length) return null;
  return (
    <ul class="lobby-list" aria-label={hosting.options()}>
      {changed.map(({ name, description, flag }) => (
        <li key={name}>
          <span class="muted">{words.option(game, name, description)}</span>{" "}
          <b>{flag ? hosting[options[name] ? "yes" : "no"]() : number(options[name] ?? 0)}</b>
        </li>
      ))}
    </ul>
  );
}
