"""The medians of `build/bench.json`, as the table and the chart of `docs/performance.md`."""

import statistics
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.speed.environment import Row

_FIGURES = {
    "moves_per_s": "Moves a second",
    "server_cpu_us_per_move": "Server CPU a move, µs",
    "p99_ms": "p99, ms",
    "p50_ms": "p50, ms",
    "server_rss_mib": "Memory, MiB",
    "driver_cpu_us_per_move": "Driver CPU a move, µs",
}
_CHARTED = 3
_LABELS, _PANEL, _BAR, _ROW = 210, 230, 150, 30


def medians(rows: list[Row]) -> dict[str, Row]:
    runs = defaultdict(list)
    for row in rows:
        runs[f"{row['peer']}, {row['store']}"].append(row)
    return {
        name: {figure: statistics.median(run[figure] for run in each) for figure in _FIGURES}
        for name, each in runs.items()
    }


def table(rows: list[Row]) -> Iterator[str]:
    yield f"| | {' | '.join(_FIGURES.values())} |"
    yield f"| --- |{' ---: |' * len(_FIGURES)}"
    for name, figures in medians(rows).items():
        yield f"| {name} | {' | '.join(f'{value:,.0f}' for value in figures.values())} |"


def chart(rows: list[Row]) -> str:
    """An SVG with a panel of bars for each of the first figures, each from zero."""
    found = medians(rows)
    width, height = _LABELS + _CHARTED * _PANEL, 44 + _ROW * len(found)
    shapes = [f'<rect width="{width}" height="{height}" fill="#fff"/>']
    shapes += [f'<text x="10" y="{54 + _ROW * place}">{name}</text>' for place, name in enumerate(found)]
    for panel, (figure, title) in enumerate(list(_FIGURES.items())[:_CHARTED]):
        left, most = _LABELS + panel * _PANEL, max(figures[figure] for figures in found.values())
        shapes.append(f'<text x="{left}" y="22" font-weight="bold">{title}</text>')
        for place, (name, figures) in enumerate(found.items()):
            top, length = 39 + _ROW * place, round(_BAR * figures[figure] / most) + 1
            colour = "#1b7f4b" if name.startswith("tapete") else "#a5adb5"
            shapes.append(f'<rect x="{left}" y="{top}" width="{length}" height="20" fill="{colour}"/>')
            shapes.append(f'<text x="{left + length + 6}" y="{top + 15}">{figures[figure]:,.0f}</text>')
    frame = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif"'
    return "\n".join([f'<svg {frame} font-size="14">', *shapes, "</svg>", ""])
