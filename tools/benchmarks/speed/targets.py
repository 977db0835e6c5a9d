"""What Tapete aims at, and whether a benchmark's rows meet it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from benchmarks.speed.environment import Row
from benchmarks.speed.report import Spread, by_name, markdown, runs_of, spread

_SOCKET, _GRPC = "tapete, websocket", "tapete, grpc"
_IN_MEMORY, _ON_POSTGRESQL = "boardgame.io, memory", "boardgame.io, postgresql"
_CPU = "server_cpu_us_per_move"
_EARLIER_LOBBY = 253 / 582
"""The lobby's CPU a move while it had one lock, over that of boardgame.io in memory in the same run.

As a ratio it can be compared with a run on a faster or a slower machine.
"""
_CROWD = 8000
_ONLINE = 10_000
_ENTRANTS = 1024


@dataclass(frozen=True)
class Target:
    """A bound on a figure in one part's rows, or with `ratio` on that of one set-up divided by that of another."""

    title: str
    part: str
    figure: str
    bound: Literal["at least", "at most", "under"]
    limit: float
    ratio: tuple[str, str] | None = None
    divisor: str = ""
    """The second set-up's figure, if it is not the same one."""

    def measure(self, rows: list[Row]) -> Spread | None:
        """None if the rows that it needs were not run. A smaller crowd says nothing of the whole one."""
        rows = [row for row in rows if row.get("connections", _CROWD) >= _CROWD]
        rows = [row for row in rows if row.get("move_seconds", 1) == 1]
        rows = [row for row in rows if row.get("players", _ONLINE) >= _ONLINE]
        rows = [row for row in rows if row.get("entrants", _ENTRANTS) >= _ENTRANTS]
        if not self.ratio:
            return spread(runs_of(rows, self.figure)) if rows else None
        ours, theirs = map(by_name(rows).get, self.ratio)
        if not (ours and theirs):
            return None
        return spread(runs_of(ours, self.figure), runs_of(theirs, self.divisor or self.figure))

    def is_met_by(self, value: float) -> bool:
        if self.bound == "at least":
            return value >= self.limit
        return value <= self.limit if self.bound == "at most" else value < self.limit


TARGETS = (
    Target("Moves a second", "moves", "moves_per_s", "at least", 1.2, (_SOCKET, _IN_MEMORY)),
    Target("p99", "moves", "p99_ms", "at most", 1, (_SOCKET, _IN_MEMORY)),
    Target("Server CPU a move", "moves", _CPU, "at most", 1.4, (_SOCKET, _IN_MEMORY)),
    Target("Moves a second", "moves", "moves_per_s", "at least", 5, (_GRPC, _ON_POSTGRESQL)),
    Target("Table CPU a move", "replicas", "table", "at most", 1.3, (f"{_SOCKET}, 2 replicas", _SOCKET)),
    Target("Table CPU a move", "replicas", "table", "at most", 1.3, (f"{_SOCKET}, 4 replicas", _SOCKET)),
    Target("Lobby CPU a match", "moves", "lobby", "at most", _EARLIER_LOBBY / 2, (_SOCKET, _IN_MEMORY), _CPU),
    Target("From `Join` to a seat, idle, ms", "join", "p50_ms", "under", 50),
    Target(f"p99 with {_CROWD:,} connections, ms", "crowd", "p99_ms", "under", 100),
    Target(f"Memory with {_CROWD:,} connections, MiB", "crowd", "table_rss_mib", "under", 500),
    Target(f"Restart with {_CROWD:,} connections, s", "crowd", "restart_s", "at most", 10),
    Target(f"Seating a first round of {_ENTRANTS:,}, s", "knockout", "seated_s", "at most", 5),
    Target("Other tables' p99 meanwhile, against without", "knockout", "p99_ratio", "at most", 2),
    Target("The console's slowest page, ms", "console", "slowest_page_ms", "at most", 1000),
    Target("Players' p99 meanwhile, against without", "console", "p99_ratio", "at most", 1.2),
    Target(f"Slowest change of presence with {_ONLINE:,} online, ms", "presence", "max_ms", "at most", 2000),
    Target(
        f"Statements a second that {_ONLINE:,} idle players add",
        "presence",
        "added_idle_statements_per_s",
        "under",
        5,
    ),
)


def verdicts(rows_by_part: Mapping[str, list[Row]]) -> Iterator[str]:
    """A table of all the targets, each judged by its medians."""
    lines = []
    for target in TARGETS:
        found = target.measure(rows_by_part.get(target.part, []))
        title = f"{target.title}: {' / '.join(target.ratio)}" if target.ratio else target.title
        verdict = ("met" if target.is_met_by(found.value) else "MISSED") if found else "not run"
        lines.append(
            [title, target.part, found or "", f"{target.bound} {round(target.limit, 3):,g}", verdict]
        )
    return markdown(["Measure", "Part", "Measured", "Target", "Verdict"], lines)
