import "./chip.css";

/** Bets are even, and so is every chip. */
export const CHIPS = [2, 10, 50, 100, 500];

/** It has the colour of the largest chip in the amount. */
export function Chip({ amount }: { amount: number }) {
  return (
    <svg
      class={`chip chip-${CHIPS.findLast((each) => each <= amount)}`}
      viewBox="0 0 40 40"
      aria-hidden="true"
    >
      <circle cx="20" cy="20" r="19.5" />
      <circle cx="20" cy="20" r="17.7" class="chip-rim" pathLength="16" />
      <circle cx="20" cy="20" r="14.5" fill="var(--paper)" />
      <text x="20" y="20" font-size={amount < 100 ? 17 : amount < 1000 ? 13 : 10}>
        {amount}
      </text>
    </svg>
  );
}
