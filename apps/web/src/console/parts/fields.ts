/** The kinds of thing that staff type, and how each is read. What could mean two things is refused. */

import { number } from "../../words";
import { common } from "../../words/common";
import { typing } from "../../words/console/parts";
import { percent, when, ZONE } from "./formats";

/** Its message says what to type instead. */
export class Mistyped extends Error {}

export interface Look {
  label: string;
  hint?: string;
  initial?: string;
  type?: "search" | "date" | "datetime-local" | "password";
  inputMode?: "numeric" | "decimal";
  choices?: (readonly [value: string, label: string])[];
  maxLength?: number;
}

export interface Field<Value> extends Look {
  /** It is given the text without the spaces round it. Throws Mistyped. */
  read(text: string): Value;
  /** Says back what has been understood. */
  echo?(text: string): string;
  isOptional?: boolean;
  /** Whether it is asked for, given what the other fields hold. */
  isAsked?(typed: Record<string, string>): boolean;
}

const GROUPED = /^[1-9]\d{0,2}([.,'\s]\d{3})+$/;

function refuse(sentence: string): never {
  throw new Mistyped(sentence);
}

/** Makes fields of one kind. None can be left empty, unless it is made `optional`. */
function kind<Value>(
  read: (text: string) => Value,
  look: Partial<Look> = {},
  say?: (value: Value) => string,
) {
  return (label: string, more: Partial<Look> = {}): Field<Value> => ({
    label,
    ...look,
    ...more,
    read: (text) => (text ? read(text) : refuse(typing.missing())),
    echo: say && ((text) => say(read(text))),
  });
}

function readWhole(typed: string, mostDigits = 16): bigint {
  if (GROUPED.test(typed)) refuse(typing.grouped({ typed, plain: typed.replace(/\D/g, "") }));
  if (!/^\d+$/.test(typed)) refuse(typing.notWhole());
  return typed.length > mostDigits ? refuse(typing.tooLarge()) : BigInt(typed);
}

/** With three decimals it might be thousands. */
function readDecimal(typed: string): number {
  return /^\d{1,6}([.,]\d{1,2})?$/.test(typed)
    ? Number(typed.replace(",", "."))
    : refuse(typing.notDecimal());
}

function readBasisPoints(typed: string): number {
  const points = Math.round(readDecimal(typed.replace(/\s*%$/, "")) * 100);
  return points > 10_000 ? refuse(typing.overWhole()) : points;
}

function partsOf(typed: string): string[] {
  const words = typed.replace(/^\[|\]$/g, "").split(/[,;]?\s+|;/);
  const doubtful = words.find((word) => GROUPED.test(word) || /(^|,)0\d/.test(word));
  if (doubtful) refuse(typing.groupedList({ typed: doubtful }));
  return words.flatMap((word) => word.split(",")).filter(Boolean);
}

function readShares(typed: string): number[] {
  const shares = partsOf(typed.replaceAll("%", "")).map(readBasisPoints);
  return shares.reduce((sum, each) => sum + each, 0) === 10_000 ? shares : refuse(typing.notHundred());
}

const readMoment = (typed: string) => BigInt(new Date(typed).getTime() || refuse(typing.missing()));

export const text = kind((typed) => typed.replace(/\s+/g, " "));
export const whole = kind(readWhole, { inputMode: "numeric" });
export const count = kind((typed) => Number(readWhole(typed, 7)), { inputMode: "numeric" });
export const decimal = kind(readDecimal, { inputMode: "decimal" });
export const coins = kind(readWhole, { inputMode: "numeric" }, (count) => common.coins({ count }));
export const stakes = kind(
  (typed) => partsOf(typed).map((each) => readWhole(each)),
  { hint: typing.stakesHint() },
  (all) => all.map(number).join(" · "),
);
/** Typed as a percentage, and read as basis points. */
export const share = kind(readBasisPoints, { inputMode: "decimal" }, (points) =>
  typing.basisPoints({ percent: percent(points), points }),
);
export const shares = kind(readShares, {}, (all) => all.map(percent).join(" · "));
/** In the browser's zone. */
export const moment = kind(readMoment, { type: "datetime-local", hint: typing.zone({ zone: ZONE }) }, when);

export function choice<Value extends string>(
  label: string,
  labels: Record<Value, string>,
  initial = Object.keys(labels)[0],
): Field<Value> {
  return { label, initial, choices: Object.entries<string>(labels), read: (typed) => typed as Value };
}

export function optional<Value>(field: Field<Value>): Field<Value | undefined> {
  return { ...field, isOptional: true, read: (typed) => (typed ? field.read(typed) : undefined) };
}

/** It is asked for only while the field `name` holds `value`. */
export function onlyIf<Value>(name: string, value: string, field: Field<Value>): Field<Value | undefined> {
  return { ...field, isAsked: (typed) => typed[name] === value };
}
