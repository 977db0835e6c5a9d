/** What is laid over the table for a moment, to be read. */

import type { DealScore } from "@tapete/sdk/protos/games/v1/common";
import type { ComponentChildren } from "preact";
import { number } from "../words";
import { common } from "../words/common";
import { table } from "../words/table";
import { useTable } from "./table-context";

/** With `isLate` it waits for the last trick to have been seen. */
export function Look({
  title,
  isLate,
  children,
}: {
  title: string;
  isLate?: boolean;
  children: ComponentChildren;
}) {
  const { goOn } = useTable();
  return (
    <section class={`look ${isLate ? "late" : ""}`} aria-label={title}>
      <header>
        <h2>{title}</h2>
        {goOn && (
          <button type="button" class="button" onClick={goOn}>
            {table.goOn()}
          </button>
        )}
      </header>
      {children}
    </section>
  );
}

/** A deal's score, item by item, with a column for each seat or pair. */
export function ScoreSheet({ score }: { score: DealScore }) {
  const { info, names, words, seat: own } = useTable();
  const first = own ?? 0;
  const inOrder = names.map((_, after) => (first + after) % names.length);
  const sides = info.inPairs
    ? inOrder.slice(0, 2).map((seat) => [seat, (seat + 2) % 4])
    : inOrder.map((seat) => [seat]);
  const rows = new Map<string, (number | undefined)[]>();
  for (const line of score.lines) {
    const row = rows.get(words.scoreLine(line)) ?? sides.map(() => undefined);
    const withLine = sides.map((side, column) =>
      side.some((seat) => line.seats.includes(seat)) ? (row[column] ?? 0) + line.points : row[column],
    );
    rows.set(words.scoreLine(line), withLine);
  }
  const before = sides.map(([seat = 0], column) =>
    [...rows.values()].reduce((rest, points) => rest - (points[column] ?? 0), score.totals[seat] ?? 0),
  );
  const row = (label: string, points: (number | undefined)[]) => (
    <tr key={label}>
      <th scope="row">{label}</th>
      {points.map((each, column) => (
        <td key={column} class="figure">
          {each === undefined ? "" : number(each)}
        </td>
      ))}
    </tr>
  );
  return (
    <table class="score-sheet">
      <thead>
        <tr>
          <td />
          {sides.map((side, column) => (
            <th key={side[0]} class="figure">
              {info.inPairs && own !== undefined
                ? (column ? table.them : table.us)()
                : side.map((seat) => <bdi key={seat}>{seat === own ? common.you() : names[seat]}</bdi>)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {before.some(Boolean) && row(table.before(), before)}
        {[...rows].map(([label, points]) => row(label, points))}
      </tbody>
      <tfoot>
        {row(
          table.total(),
          sides.map(([seat = 0]) => score.totals[seat]),
        )}
      </tfoot>
    </table>
  );
}
