/** Rows and columns. Where there is no room for the columns, each row is a block with its headings inside. */

import type { ComponentChildren } from "preact";
import { type Load, Loaded } from "../../ui/Loaded";
import { LongList } from "../../ui/LongList";
import { changesMade } from "./reading";

/** A `figure` keeps to the right, `prose` takes the room that is left, and `actions` have no heading in view. */
export type Column<Row> = [
  heading: string,
  cell: (row: Row) => ComponentChildren,
  kind?: "figure" | "prose" | "actions",
];
/** One that is `false` is left out. */
export type Columns<Row> = (Column<Row> | false)[];

interface Props<Row> {
  columns: Columns<Row>;
  empty?: string;
}

export function Table<Row>({ rows, columns, empty }: Props<Row> & { rows: Row[] }) {
  const shown = columns.filter((column) => column !== false);
  if (!rows.length) return <p class="notice">{empty}</p>;
  return (
    <table class="listing">
      <thead>
        <tr>
          {shown.map(([heading, , kind]) => (
            <th key={heading} scope="col" class={kind}>
              <span class={kind === "actions" ? "unseen" : ""}>{heading}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {shown.map(([heading, cell, kind]) => (
              <td key={heading} class={kind} data-heading={heading}>
                {cell(row) || null}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Of rows that come all at once. */
export function LoadedTable<Row>({ from, ...rest }: Props<Row> & { from: Load<Row[]> }) {
  return <Loaded from={from}>{(rows) => <Table rows={rows} {...rest} />}</Loaded>;
}

interface ListProps<Row> extends Required<Props<Row>> {
  open(): AsyncIterable<Row>;
  keys?: unknown[];
  atFirst?: number;
}

/** Of rows that are fetched a few at a time. */
export function PagedTable<Row>({ columns, ...list }: ListProps<Row>) {
  return (
    <LongList {...list} version={changesMade.value}>
      {(rows) => <Table rows={rows} columns={columns} />}
    </LongList>
  );
}
