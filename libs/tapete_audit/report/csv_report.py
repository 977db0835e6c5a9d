"""The report's tables as CSV files, for a spreadsheet."""

import csv
from pathlib import Path

from tapete_audit.report.report import Report
from tapete_log.text import printable

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def write_csv(report: Report, folder: Path) -> None:
    """One file a table. The BOM makes Excel read them as UTF-8."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in report.sheets().items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            # With all text quoted, a spreadsheet that splits at semicolons cannot start a cell inside it.
            writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerow(table.columns)
            writer.writerows([_inert(cell) for cell in cells] for cells in table.cells())


def _inert(cell: str | float) -> str | float:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(_STARTS_A_FORMULA) else text
