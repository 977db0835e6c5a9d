import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useLocation } from "preact-iso";
import { go } from "../../session/navigation";
import type { Look } from "./fields";
import { Input } from "./Input";

interface Props {
  /** By their names in the URL. */
  fields: Record<string, Look>;
  /** The button's words. Choices alone need none, since each holds as soon as it is made. */
  action?: string;
  /** Another screen to go to. */
  path?: string;
  children?: ComponentChildren;
}

/** What narrows a screen. It is kept in the URL's query, so that it can be reloaded and passed on. */
export function Filters({ fields, action, path, children }: Props) {
  const here = useLocation();
  const [typed, setTyped] = useState<Record<string, string>>({});
  useEffect(() => setTyped({}), [here.url]);
  const apply = (changed: Record<string, string>) => {
    const kept = Object.entries({ ...here.query, ...changed }).map(([name, text]) => [name, text.trim()]);
    const query = String(new URLSearchParams(kept.filter(([, text]) => text)));
    go((path ?? here.path) + (query && `?${query}`));
  };
  const submit = (event: Event) => {
    event.preventDefault();
    apply(typed);
  };
  return (
    <form class="filters" onSubmit={submit}>
      {Object.entries(fields).map(([name, field]) => (
        <Input
          key={name}
          field={field}
          text={typed[name] ?? here.query[name] ?? field.initial ?? ""}
          onText={(text) => (field.choices ? apply : setTyped)({ ...typed, [name]: text })}
        />
      ))}
      {action && (
        <button type="submit" class="button">
          {action}
        </button>
      )}
      {children}
    </form>
  );
}
