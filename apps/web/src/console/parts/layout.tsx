/** What screens are put together from. */

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { Heading } from "../../ui/Heading";
import { signed } from "../../words";
import { when } from "./formats";

interface Props {
  title: string;
  /** A line for someone who has not seen it before. */
  about?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Screen({ title, about, actions, children }: Props) {
  return (
    <div class="screen stack">
      <header class="titled">
        <Heading title={title} />
        <div class="row">{actions}</div>
        {about && <p class="muted">{about}</p>}
      </header>
      {children}
    </div>
  );
}

export function Panel({ title, about, actions, children }: Partial<Props>) {
  const id = useId();
  return (
    <section class="panel stack" aria-labelledby={title && id}>
      {title && (
        <header class="titled">
          <h2 id={id}>{title}</h2>
          <div class="row">{actions}</div>
          {about && <p class="muted">{about}</p>}
        </header>
      )}
      {children}
    </section>
  );
}

/** Named values, side by side. One that is empty is left out. */
export function Facts({ facts, isLarge }: { facts: [string, ComponentChildren][]; isLarge?: boolean }) {
  return (
    <dl class={`named-values ${isLarge ? "large" : ""}`}>
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export const tag = (text: string, tone: "good" | "bad" | "" = "") => (
  <span class={`tag ${tone}`}>{text}</span>
);

export const gain = (coins: bigint) => (
  <span class={coins < 0 ? "loss" : coins ? "gain" : ""}>{signed(coins)}</span>
);

export const at = (ms: bigint) => ms > 0 && <span class="moment">{when(ms)}</span>;

/** A second line, under what a cell is about. */
export const note = (text: ComponentChildren) => text && <small class="note muted">{text}</small>;
