/** The groups in which a player holds their cards. They are the game's best melds until the player moves a card. */

import type { MeldedHand } from "@tapete/sdk/protos/games/v1/melds";
import { useState } from "preact/hooks";
import { useTable } from "../../board/table-context";
import { tabStore } from "../../session/storage";
import { asCopies, groupsAsCopies } from "../parts/copies";
import { inOrder, kindOf, type MeldRules } from "./meld-rules";

/** Each card goes by its name as a copy. */
export type Groups = string[][];

const KEY = "tapete-web:1:arrangement";

export interface Arrangement {
  groups: Groups;
  isOwn: boolean;
  /** Without groups, the game arranges the hand again. */
  arrange(groups?: Groups): void;
}

/** It lasts for the deal, through updates and reloads. */
export function useArrangement(
  hand: string[],
  best: MeldedHand | undefined,
  deal: number,
  rules: MeldRules,
): Arrangement {
  const { info, canPlay } = useTable();
  const [kept, setKept] = useState(stored);
  const during = `${info.tableId}/${deal}`;
  const own = canPlay && kept?.during === during ? kept.groups : undefined;
  const melds = best?.melds.map(({ cards }) => cards) ?? [];
  const groups = own
    ? holding(own, asCopies(hand), rules)
    : groupsAsCopies([...melds, inOrder(best?.unmelded ?? hand, rules)]);
  const arrange = (groups?: Groups) => {
    setKept({ during, groups });
    try {
      tabStore.setItem(KEY, JSON.stringify({ during, groups }));
    } catch {} // then it lasts until a reload
  };
  return { groups: withoutEmpty(groups), isOwn: own !== undefined, arrange };
}

function stored(): { during: string; groups?: Groups } | undefined {
  try {
    const { during, groups } = JSON.parse(tabStore.getItem(KEY) ?? "");
    return { during, groups: groups.map((group: unknown[]) => group.map(String)) };
  } catch {
    return undefined;
  }
}

/** Cards that have gone drop out, and new ones come last, without spoiling a meld. */
function holding(groups: Groups, hand: string[], rules: MeldRules): Groups {
  const held = withoutEmpty(groups.map((group) => group.filter((card) => hand.includes(card))));
  for (const card of hand.filter((each) => !groups.flat().includes(each))) {
    const last = held.at(-1);
    if (last && !kindOf(last, rules)) last.push(card);
    else held.push([card]);
  }
  return held;
}

const withoutEmpty = (groups: Groups) => groups.filter((group) => group.length);
const without = (groups: Groups, cards: string[]) =>
  groups.map((group) => group.filter((card) => !cards.includes(card)));

/** The cards become a group of their own, before the first that they came from. */
export function grouped(groups: Groups, cards: string[]): Groups {
  const first = groups.findIndex((group) => group.some((card) => cards.includes(card)));
  return without(groups, cards).toSpliced(first, 0, cards);
}

export const setApart = (groups: Groups, card: string): Groups => [...without(groups, [card]), [card]];

export function placed(groups: Groups, card: string, beside: string, isBefore: boolean): Groups {
  const pair = isBefore ? [card, beside] : [beside, card];
  return without(groups, [card]).map((group) => group.flatMap((each) => (each === beside ? pair : each)));
}

/** One step: past a neighbour, out of the end of its group, or into the next group. */
export function shifted(groups: Groups, card: string, by: -1 | 1): Groups {
  const index = groups.findIndex((group) => group.includes(card));
  const group = groups[index] ?? [];
  const neighbour = group[group.indexOf(card) + by];
  if (neighbour) return placed(groups, card, neighbour, by < 0);
  if (group.length > 1) return without(groups, [card]).toSpliced(index + Math.max(0, by), 0, [card]);
  const nearest = groups[index + by]?.at(by < 0 ? -1 : 0);
  return nearest ? placed(groups, card, nearest, by > 0) : groups;
}

export function swapped(groups: Groups, one: string, other: string): Groups {
  return groups.map((group) => group.map((card) => (card === one ? other : card === other ? one : card)));
}
