"""The report's tables as CSV files, for a spreadsheet."""

import csv
from collections.abc import Iterable
from pathlib import Path

from tapete_audit.report.report import Report
from tapete_log.text import printable

_STARTS_A_FORMULA = ("=", "+", "-", "@")


def write_csv(report: Report, folder: Path) -> None:
    """One file a table."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in report.sheets().items():
        write_sheet(folder / f"{name}.csv", table.columns, table.cells())


def write_sheet(path: Path, columns: Iterable[str], rows: Iterable[Iterable[str | float]]) -> None:
    """The BOM makes Excel read it as UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # With all text quoted, a spreadsheet that splits at semicolons cannot start a cell inside it.
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        writer.writerows(map(_inert, cells) for cells in rows)


def _inert(cell: str | float) -> str | float:
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(_STARTS_A_FORMULA) else text
