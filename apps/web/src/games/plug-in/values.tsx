/** Drawing a message whose meaning is not known: cards as cards, seats by name, and the rest as labelled values. */

import type { ComponentChildren } from "preact";
import { Card } from "../../board/cards";
import { useTable } from "../../board/table-context";
import { capital, number } from "../../words";
import { common } from "../../words/common";
import { plugIn } from "../../words/plug-in";
import { type KnownPack, looksLikeCard } from "./packs";

export type Message = Record<string, unknown>;

const SEAT_FIELD = /^(turn|dealer|leader|winners?|seats?)$|Seats?$/;

/** `lastShowdown`, `HandsShown` and `take_two`, as a person would write them. */
export const asWords = (name: string) =>
  capital(
    name
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .replaceAll("_", " ")
      .toLowerCase(),
  );

export const isMessage = (value: unknown): value is Message => typeof value === "object" && value !== null;

export function isBlank(value: unknown): boolean {
  return isMessage(value)
    ? Object.values(value).every(isBlank)
    : value === "" || value === false || value === null;
}

export function useSeatName(): (seat: unknown) => string {
  const { names, seat: own } = useTable();
  return (seat) => (Number(seat) === own ? common.you() : (names[Number(seat)] ?? `${seat}`));
}

/** A card of a pack that is not known yet is drawn as a blank one with its code. */
export function Word({ word, pack }: { word: string; pack: KnownPack | undefined }) {
  if (pack?.codes.test(word)) return <Card pack={pack} code={word} piece={null} />;
  if (pack || !looksLikeCard(word)) return <span class="word">{word}</span>;
  return (
    <span class="card unknown" role="img" aria-label={plugIn.card({ code: word })}>
      {word}
    </span>
  );
}

interface Props {
  /** The field that holds it. */
  name: string;
  value: unknown;
  pack: KnownPack | undefined;
}

/** A list that has an item for each seat, and is not of words, is taken to go by seat. */
export function Value({ name, value, pack }: Props): ComponentChildren {
  const { names } = useTable();
  const seatName = useSeatName();
  if (Array.isArray(value)) {
    const items = value.map((item, index) => <Value key={index} {...{ name, pack }} value={item} />);
    const isBySeat =
      value.length === names.length &&
      !SEAT_FIELD.test(name) &&
      !value.some((item) => typeof item === "string" || (isMessage(item) && "seat" in item));
    if (!isBySeat) return <div class="values">{items}</div>;
    return <Labelled class="by-seat" rows={items.map((item, seat) => [seatName(seat), item])} />;
  }
  if (isMessage(value)) return <Fields message={value} pack={pack} />;
  if (typeof value === "number")
    return <b>{SEAT_FIELD.test(name) ? <bdi>{seatName(value)}</bdi> : number(value)}</b>;
  if (typeof value === "boolean") return value && <span class="word">{asWords(name)}</span>;
  return <Word word={`${value}`} pack={pack} />;
}

/** Fields that say nothing are left out. A flag, and a field that is plainly cards, need no label. */
export function Fields({ message, pack }: { message: Message; pack: KnownPack | undefined }) {
  const fields = Object.entries(message).filter(([name, value]) => name !== "@type" && !isBlank(value));
  return (
    <div class="values">
      {fields.map(([name, value]) => {
        const drawn = <Value key={name} {...{ name, value, pack }} />;
        const isPlain = value === true || /^(cards?|seat)$/.test(name);
        return isPlain ? drawn : <Labelled key={name} rows={[[asWords(name), drawn]]} />;
      })}
    </div>
  );
}

function Labelled({ rows, class: kind = "" }: { rows: [string, ComponentChildren][]; class?: string }) {
  return (
    <dl class={`labelled ${kind}`}>
      {rows.map(([label, value], index) => (
        <div key={index}>
          <dt>
            <bdi>{label}</bdi>
          </dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
