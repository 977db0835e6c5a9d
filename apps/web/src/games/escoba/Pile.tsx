import type { EscobaPile } from "@tapete/sdk/protos/games/v1/escoba";
import { SuitMark } from "../../art/CardFace";
import { Card } from "../../board/cards";
import { escoba } from "../../words/games/escoba";
import { PACK } from "./pack";

/** What a seat has taken, counted as it will be scored. */
export function Pile({ pile: { cards, sweeps } }: { pile: EscobaPile }) {
  const golds = cards.filter((card) => card.endsWith("o")).length;
  const sevens = cards.filter((card) => card.startsWith("7")).length;
  const best = cards.includes("7o");
  const label = escoba.pile({ cards: cards.length, golds, sevens, best, sweeps });
  return (
    <span class="escoba-pile" role="img" aria-label={label} title={label}>
      <span>
        <Card pack={PACK} code="" />
        {cards.length}
      </span>
      <span>
        <SuitMark suit={PACK.suits.o} />
        {golds}
      </span>
      <span>
        <b class={`seven ${best ? "of-golds" : ""}`}>7</b>
        {sevens}
      </span>
      <span>
        <svg class="suit-mark" viewBox="0 0 20 20" aria-hidden="true">
          <path d="M18 2l-8 8" stroke="var(--ink)" stroke-width="2.4" stroke-linecap="round" />
          <path d="M8 7l5 5-4 8-9-9z" fill="var(--gold)" stroke="var(--dark-gold)" />
          <path d="M8 10l-5 4M10 12l-4 5" stroke="var(--dark-gold)" />
        </svg>
        {sweeps}
      </span>
    </span>
  );
}
