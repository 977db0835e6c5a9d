"""`tapete audit`, which is also a program of its own: `tapete-audit`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tapete_commands.output import Failure, Json, print_json, print_table, progress, say, sentence_for
from tapete_commands.public_log import Witnesses
from tapete_commands.running import run_alone

if TYPE_CHECKING:
    from tapete_audit import Report
    from tapete_audit.report.report import ReportTable

FINDINGS, UNUSABLE = 1, 2
_MOST_FINDINGS = 20
_MOST_ROWS = 5
_SHORT_TABLES = (
    "jackpots",
    "tournaments",
    "voids",
    "withheld_seeds",
    "adjustments",
    "pairs",
    "grant_terms",
    "grants",
)


def audit(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="An export, as a folder or a zip, or several in a row."),
    ],
    key: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="The operator's public keys. Can be repeated.")
    ] = None,
    seal: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Seals that a player kept. Can be repeated.")
    ] = None,
    earlier: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="An earlier copy of a period. Can be repeated.")
    ] = None,
    checkpoint: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Checkpoints of the public log, or a witness's folder. Can be repeated."
        ),
    ] = None,
    witness: Witnesses = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the report as one HTML file.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="Write its tables as CSV files.")] = None,
    operator: Annotated[
        str, typer.Option(metavar="NAME", help="Whose records these are, for the report.")
    ] = "",
    auditor: Annotated[str, typer.Option(metavar="NAME", help="Who audits them, for the report.")] = "",
    jobs: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=60, help="Processes to replay in. Default: one a core."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check every shuffle, move and coin of an export, with no server.

    Exits with 0 if it is clean, 1 if there are findings, and 2 if the input cannot be used.
    """
    import tapete_audit

    try:
        with progress("Reading") as show:
            report = tapete_audit.audit(
                paths,
                key or None,
                seals=seal or (),
                earlier=earlier or (),
                checkpoints=checkpoint or (),
                witnesses=witness or (),
                jobs=jobs or _cores(),
                progress=lambda done, total: show(f"Checked {done:,} of {total:,} lines"),
            )
        report.operator, report.auditor = operator.strip(), auditor.strip()
        if as_json:
            print_json(report.document())
        else:
            _show(report)
        _write(report, html, csv)
    except BrokenPipeError:
        raise
    except Exception as error:  # exit 1 is a verdict, and none was reached
        raise Failure(sentence_for(error), UNUSABLE) from error
    if report.findings:
        raise typer.Exit(FINDINGS)


def main() -> None:
    """`tapete-audit`."""
    run_alone(audit)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(60, cores or 1)  # Windows can wait on no more


def _write(report: "Report", html: Path | None, csv: Path | None) -> None:
    from tapete_audit.report.csv_report import write_csv
    from tapete_audit.report.html_report import html_of

    if html:
        html.parent.mkdir(parents=True, exist_ok=True)
        html.write_text(html_of(report), encoding="utf-8")
    if csv:
        write_csv(report, csv)


def _show(report: "Report") -> None:
    tables = report.shown_sheets()
    say(f"{report.operator}: {report.span}." if report.operator else f"{report.span}.")
    _show_table(tables["unusual_terms"], _MOST_FINDINGS)
    for name in ("games", "returns", "coin_flow"):
        _show_table(tables[name], None)
    for name in _SHORT_TABLES:
        _show_table(tables[name], _MOST_ROWS)
    for finding in report.findings[:_MOST_FINDINGS]:
        say()
        say(f"{finding.file}, line {finding.line}: {finding.code}")
        say(f"  {finding.sentence}")
        for name, value in finding.details.items():
            say(f"  {name:<9} {value}")
    say()
    if (rest := len(report.findings) - _MOST_FINDINGS) > 0:
        say(f"And {rest:,} more, which --json and --csv list.")
    for note in report.notes:
        say(note)
    say(
        f"{report.headline}. Matches: {report.matches:,}. Moves: {report.moves:,}. "
        f"Transfers: {report.transfers:,}. Jackpots paid: {report.jackpots_paid:,}."
    )


def _show_table(table: "ReportTable", most: int | None) -> None:
    if table.rows:
        say()
        say(
            f"{table.title} ({most} of {len(table.rows):,})"
            if most and most < len(table.rows)
            else table.title
        )
        print_table(table.headings, table.cells(most))
