"""The report as one HTML file, which loads nothing and runs nothing."""

import html
from collections import defaultdict
from importlib import resources

from tapete_audit.findings import Finding
from tapete_audit.report.charts import pool_chart
from tapete_audit.report.report import UNPROVABLE, Report, ReportTable, counted
from tapete_audit.report.rows import PoolPoint
from tapete_log.text import printable

MOST_ROWS = 200

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def html_of(report: Report) -> str:
    tables = report.tables()
    totals = {
        "Matches": report.matches,
        "Moves replayed": report.moves,
        "Transfers": report.transfers,
        "Coins staked": sum(game.stakes for game in report.games),
        "Jackpots paid": report.jackpots_paid,
    }
    tiles = "".join(f"<div><dt>{name}</dt><dd>{total:,}</dd></div>" for name, total in totals.items())
    notes = "".join(f"<li>{_text(note)}</li>" for note in report.notes)
    origin = "given by the auditor" if report.keys_given else "from the export itself"
    style = resources.files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    body = [
        f'<dl class="tiles">{tiles}</dl>',
        f'<ul class="notes">{notes}</ul>' if notes else "",
        _section(tables["findings"], "".join(map(_finding, report.findings[:MOST_ROWS])))
        if report.findings
        else "",
        "<h2>Where the coins went</h2>",
        *(_table(tables[name]) for name in ("coin_flow", "games")),
        _pools(tables["pools"]),
        _table(tables["jackpots"]),
        "<h2>What no check can prove</h2>",
        '<p class="about">All of this is within the rules. Whether it was honest is for the auditor to ask.</p>',
        *(_table(tables[name]) for name in UNPROVABLE),
        "<h2>What was audited</h2>",
        f'<p class="about">Keys, {origin}: {_text(", ".join(report.keys))}. All times are UTC.</p>',
        _table(tables["periods"]),
    ]
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Tapete audit: {report.verdict}</title><style>\n{style}</style></head>\n"
        f'<body><header class="{"bad" if report.findings else "good"}"><div><p>Tapete audit</p>'
        f"<h1>{report.verdict}</h1><p>{_text(report.span)}</p></div></header>\n<main>\n"
        + "\n".join(body)
        + "\n</main></body></html>\n"
    )


def _text(text: str) -> str:
    return html.escape(printable(text))


def _section(table: ReportTable, content: str, shown: int = MOST_ROWS) -> str:
    rest = len(table.rows) - shown
    return (
        f'<section id="{table.name}"><h3>{table.title}</h3><p class="about">{_text(table.about)}</p>'
        + (content if table.rows else '<p class="none">None.</p>')
        + (f'<p class="none">The CSV has {rest:,} more.</p>' if rest > 0 else "")
        + "</section>"
    )


def _table(table: ReportTable) -> str:
    rows = list(table.cells(MOST_ROWS))
    headings = "".join(
        f'<th class="{"number" if isinstance(cell, int) else "text"}">{heading}</th>'
        for heading, cell in zip(table.headings, rows[0] if rows else (), strict=False)
    )
    lines = "\n".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    return _section(
        table,
        f'<div class="scroll"><table><thead><tr>{headings}</tr></thead><tbody>{lines}</tbody></table></div>',
    )


def _cell(cell: str | int) -> str:
    if isinstance(cell, int):
        return f'<td class="number{"" if cell else " zero"}">{cell:,}</td>'
    return f"<td>{_text(cell)}</td>"


def _finding(finding: Finding) -> str:
    details = {"where": f"{finding.file}, line {finding.line}", **finding.details}
    listed = "".join(
        f"<dt>{name.capitalize()}</dt><dd>{_text(value)}</dd>" for name, value in details.items()
    )
    return f"<article><p><b>{finding.code}</b> {_text(finding.sentence)}</p><dl>{listed}</dl></article>\n"


def _pools(table: ReportTable) -> str:
    pools: dict[str, list[PoolPoint]] = defaultdict(list)
    for point in table.rows:
        pools[point.pool].append(point)
    played = sorted(pools, key=lambda pool: (-len(pools[pool]), pool))[:MOST_ROWS]
    played = [pool for pool in played if any(point.kind != "terms" for point in pools[pool])]
    charts = "".join(
        f"<figure><figcaption><b>{_text(pool)}</b><small>{pools[pool][-1].amount:,} at the cut</small></figcaption>"
        f"{pool_chart(pools[pool])}</figure>\n"
        for pool in played
    )
    idle = len(pools) - len(played)
    rest = (
        f'<p class="none">Only in the CSV: {counted(idle, "pool")} with less play, or none.</p>'
        if idle
        else ""
    )
    return _section(table, f'<div class="charts">{charts}</div>{rest}', shown=len(table.rows))
