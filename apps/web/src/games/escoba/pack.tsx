/** The Spanish pack, with what each figure counts towards 15 written on it. */

import { spanishPack } from "../../art/spanish";

const SPANISH = spanishPack();
const FIGURES: Record<string, number> = { 10: 8, 11: 9, 12: 10 };

export function countOf(card: string): number {
  const rank = card.slice(0, -1);
  return FIGURES[rank] ?? Number(rank);
}

function Face({ code }: { code: string }) {
  if (!(code.slice(0, -1) in FIGURES)) return <SPANISH.Face code={code} />;
  return (
    <svg viewBox="0 0 60 90" aria-hidden="true">
      <SPANISH.Face code={code} />
      <circle cx="48.5" cy="11.5" r="9.5" fill="var(--ink)" />
      <text x="48.5" y="16" fill="var(--paper)" font-size="12" font-weight="700" text-anchor="middle">
        {countOf(code)}
      </text>
    </svg>
  );
}

export const PACK = {
  ...SPANISH,
  Face,
  compare: (one: string, other: string) => countOf(one) - countOf(other),
};
