export function CardBack() {
  return (
    <svg viewBox="0 0 60 90" aria-hidden="true">
      <rect width="60" height="90" rx="5.5" fill="var(--paper)" />
      <rect x="3.5" y="3.5" width="53" height="83" rx="3" fill="var(--card-back)" />
      <g fill="none" stroke="var(--gold)">
        <rect x="7.5" y="7.5" width="45" height="75" rx="1.5" />
        <path d="M30 14l17 31-17 31-17-31zM30 27l10 18-10 18-10-18z" />
      </g>
      <circle cx="30" cy="45" r="3" fill="var(--gold)" />
    </svg>
  );
}
