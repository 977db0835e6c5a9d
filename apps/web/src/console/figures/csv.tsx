/** Saving rows as a file for a spreadsheet. */

import { saveFile } from "../../ui/save-file";
import { figures } from "../../words/console/figures";

/** Without it Excel misreads every accent. */
const BYTE_ORDER_MARK = "\uFEFF";
/** Where a spreadsheet would see a formula begin, including one that splits a line at semicolons. */
const FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value: unknown = 0): string {
  return typeof value === "string"
    ? `"${value.replace(FORMULA, "$1'").replaceAll('"', '""')}"`
    : String(value);
}

interface Props<Row> {
  name: string;
  rows: Row[];
  /** They are headed by their names in the API, whatever the language. */
  fields: (keyof Row & string)[];
}

export function CsvButton<Row>({ name, rows, fields }: Props<Row>) {
  const save = () => {
    const headings = fields.map((field) => field.replace(/[A-Z]/g, "_$&").toLowerCase());
    const lines = [headings, ...rows.map((row) => fields.map((field) => cell(row[field])))];
    const text = lines.map((line) => `${line.join(",")}\r\n`).join("");
    saveFile(new Blob([BYTE_ORDER_MARK, text], { type: "text/csv" }), `${name}.csv`);
  };
  return (
    <button type="button" class="button" disabled={!rows.length} onClick={save}>
      {figures.csv()}
    </button>
  );
}
