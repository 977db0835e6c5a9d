"""The medians of the runs, as the tables and the chart of `docs/performance.md`."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from benchmarks.speed.environment import Row

_FIGURES = {
    "moves_per_s": "Moves a second",
    "server_cpu_us_per_move": "Server CPU a move, µs",
    "p99_ms": "p99, ms",
    "p50_ms": "p50, ms",
    "server_rss_mib": "Memory, MiB",
    "driver_cpu_us_per_move": "Driver CPU a move, µs",
}
_COMPARED = ("moves_per_s", "server_cpu_us_per_move", "p99_ms", "server_rss_mib")
_PROCESSES = ("table", "lobby", "postgresql", "wallet", "jackpot", "nats")
_CHARTED = 3
_LABELS, _PANEL, _BAR, _ROW = 230, 230, 150, 30

Runs = dict[int, float]
"""One figure, by the number of the run."""


@dataclass(frozen=True)
class Spread:
    """A figure or a ratio of the medians, with the least and the most that it was in one run."""

    value: float
    least: float
    most: float

    def __str__(self) -> str:
        value, least, most = (
            f"{each:,.0f}" if self.value >= 100 else f"{each:.2f}"
            for each in (self.value, self.least, self.most)
        )
        return value if self.least == self.most else f"{value} ({least} to {most})"


def spread(runs: Runs, divisors: Runs | None = None) -> Spread:
    """Each run is divided by the divisor of its own round, when the machine's speed was much the same."""
    divisors = divisors or dict.fromkeys(runs, 1)
    each = [runs[run] / divisors[run] for run in runs]
    return Spread(
        statistics.median(runs.values()) / statistics.median(divisors.values()), min(each), max(each)
    )


def name_of(row: Row) -> str:
    """Such as `tapete, websocket`, `tapete, grpc, 2 replicas` or `colyseus, memory`."""
    replicas = f", {row['table_replicas']} replicas" if row.get("table_replicas", 1) > 1 else ""
    return f"{row['peer']}, {row.get('transport') or row['store']}{replicas}"


def by_name(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Tapete's come first."""
    found = defaultdict(list)
    for row in sorted(rows, key=lambda row: row["peer"] != "tapete"):
        found[name_of(row)].append(row)
    return dict(found)


def runs_of(rows: Iterable[Row], figure: str) -> Runs:
    """`figure` is a field of the rows, or the name of a process, for its CPU a move. Some parts run only once."""
    return {
        row.get("run", 1): row["cpu_us_per_move_by_process"][figure] if figure in _PROCESSES else row[figure]
        for row in rows
    }


def medians(rows: Iterable[Row], figures: Iterable[str] = _FIGURES) -> dict[str, Row]:
    return {
        name: {figure: spread(runs_of(each, figure)).value for figure in figures}
        for name, each in by_name(rows).items()
    }


def markdown(heads: Sequence[str], lines: Sequence[Sequence[object]]) -> Iterator[str]:
    """A table after an empty line, or nothing if it has no lines."""
    if lines:
        yield ""
        for cells in (heads, ["---", *["---:"] * (len(heads) - 1)], *lines):
            yield f"| {' | '.join(map(str, cells))} |"


def tables(rows: list[Row]) -> Iterator[str]:
    """The medians, where Tapete's CPU goes, and each of Tapete's rows divided by each peer's."""
    ours = [row for row in rows if row["peer"] == "tapete"]
    peers = [row for row in rows if row["peer"] != "tapete"]
    yield from markdown(["Medians", *_FIGURES.values()], _whole_numbers(medians(rows)))
    yield from markdown(["CPU a move, µs", *_PROCESSES], _whole_numbers(medians(ours, _PROCESSES)))
    ratios = [
        [f"{name} / {peer}", *(spread(runs_of(own, each), runs_of(theirs, each)) for each in _COMPARED)]
        for name, own in by_name(ours).items()
        for peer, theirs in by_name(peers).items()
    ]
    yield from markdown(["Ratios", *(_FIGURES[each].partition(",")[0] for each in _COMPARED)], ratios)


def _whole_numbers(found: dict[str, Row]) -> list[list[str]]:
    return [[name, *(f"{value:,.0f}" for value in figures.values())] for name, figures in found.items()]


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
