/** The pack of Draw 2. Each colour has a shape of its own, so that nobody has to tell the colours apart. */

import { CardPaper, type SuitArt } from "../../art/CardFace";
import type { Pack } from "../../board/cards";

export const COLOURS: Record<string, SuitArt> = {
  r: { colour: "var(--red)", symbol: <circle r="9" /> },
  y: { colour: "var(--yellow)", symbol: <path d="M0-10.5L10.5 0 0 10.5-10.5 0z" /> },
  g: { colour: "var(--green)", symbol: <path d="M0-11.5L10.5 7.5h-21z" /> },
  b: { colour: "var(--blue)", symbol: <rect x="-8" y="-8" width="16" height="16" rx="1" /> },
};
const SYMBOLS = "0 1 2 3 4 5 6 7 8 9 skip rev +2 wild +4".split(" ");
/** Drawn within 10 of the origin. */
const SIGNS: Record<string, string> = {
  skip: "M-8-6l6 6-6 6M-1-6l6 6-6 6M8.5-6.5v13",
  rev: "M-7-4H7M3-8l4 4-4 4M7 4H-7M-3 0l-4 4 4 4",
};

export const isWild = (code: string) => code === "wild" || code === "+4";

function Sign({ symbol, at, ink }: { symbol: string; at: string; ink: string }) {
  if (symbol in SIGNS) {
    return <path transform={at} d={SIGNS[symbol]} fill="none" stroke={ink} stroke-width="2.6" />;
  }
  return (
    <text transform={at} y="7" fill={ink} font-size={symbol.length > 1 ? 16 : 20} text-anchor="middle">
      {symbol}
    </text>
  );
}

function AllColours({ at }: { at: string }) {
  return (
    <g transform={at} stroke="var(--paper)">
      {Object.values(COLOURS).map(({ colour, symbol }, index) => (
        <g
          key={colour}
          fill={colour}
          transform={`translate(${index % 2 ? 11 : -11} ${index < 2 ? -11 : 11})`}
        >
          {symbol}
        </g>
      ))}
    </g>
  );
}

function Face({ code }: { code: string }) {
  const suit = isWild(code) ? undefined : COLOURS[code.charAt(0)];
  const symbol = suit ? code.slice(1) : code;
  const ink = suit === COLOURS.y ? "var(--ink)" : "var(--paper)";
  return (
    <svg
      viewBox="0 0 60 90"
      font-weight="700"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      <CardPaper />
      <rect x="2.5" y="2.5" width="55" height="85" rx="3.5" fill={suit?.colour ?? "var(--ink)"} />
      {symbol === "wild" ? (
        <AllColours at="translate(15 15) scale(.42)" />
      ) : (
        <Sign symbol={symbol} at={`translate(${symbol.length > 1 ? 15.5 : 12.5} 13) scale(.88)`} ink={ink} />
      )}
      {suit ? (
        <>
          <g fill={ink} transform="translate(12.5 30) scale(.55)">
            {suit.symbol}
          </g>
          <g fill="var(--paper)" transform="translate(31 62) scale(2.25)">
            {suit.symbol}
          </g>
          <Sign
            symbol={symbol}
            at={suit === COLOURS.g ? "translate(31 66) scale(1.1)" : "translate(31 62) scale(1.25)"}
            ink="var(--ink)"
          />
        </>
      ) : (
        <AllColours at="translate(30 56)" />
      )}
    </svg>
  );
}

function placeOf(code: string): number {
  if (isWild(code)) return 1000 + SYMBOLS.indexOf(code);
  return Object.keys(COLOURS).indexOf(code.charAt(0)) * 100 + SYMBOLS.indexOf(code.slice(1));
}

export const PACK: Pack = { Face, compare: (one, other) => placeOf(one) - placeOf(other) };
