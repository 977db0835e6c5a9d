/** Which pack a plug-in is played with. Its moves say so if they name cards, and otherwise its cards give it away. */

import { Pack as PackName, type StructuredMove } from "@tapete/sdk";
import { frenchPack } from "../../art/french";
import { spanishPack } from "../../art/spanish";

/** `namedAs` is a game in which the catalogue names the same cards. */
const PACKS = [
  { ...spanishPack(), name: PackName.SPANISH, namedAs: "chinchon", codes: /^([1-9]|1[0-2])[oceb]$/ },
  { ...frenchPack(), name: PackName.FRENCH, namedAs: "remigio", codes: /^(([2-9jqka]|10)[cdhs]|jk)$/ },
];

export type KnownPack = (typeof PACKS)[number];

/** By game. */
const known = new Map<string, KnownPack>();

/** Undefined while all that has been seen, such as `7c`, could be of either. */
export function packOf(game: string, moves: readonly StructuredMove[], view: unknown): KnownPack | undefined {
  const named = moves.flatMap((move) => move.arguments).find(({ pack }) => pack)?.pack;
  const fitting = textsIn(view).map((text) => PACKS.filter(({ codes }) => codes.test(text)));
  const pack =
    PACKS.find(({ name }) => name === named) ??
    known.get(game) ??
    fitting.find((packs) => packs.length === 1)?.[0];
  if (pack) known.set(game, pack);
  return pack;
}

export const looksLikeCard = (text: string) => PACKS.some(({ codes }) => codes.test(text));

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(textsIn) : [];
}
