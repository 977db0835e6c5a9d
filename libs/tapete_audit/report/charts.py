"""Each pool's amount over time, as the coordinates that `templates/chart.html` draws."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tapete_audit.report.rows import PoolPoint

Spot = tuple[int, int]


@dataclass(frozen=True)
class PoolChart:
    """A step for each change, and a dot where the pool was won. Its size does not grow with the points."""

    WIDTH, HEIGHT, TOP, FLOOR, MARGIN = 320, 128, 16, 112, 4

    pool: str
    start: int
    end: int
    highest: int
    closing: int
    line: list[Spot]
    wins: list[Spot]


def pool_charts(points: Sequence[PoolPoint], most: int) -> list[PoolChart]:
    """The busiest pools first. A pool whose only changes are to its terms gets no chart."""
    pools: dict[str, list[PoolPoint]] = defaultdict(list)
    for point in points:
        pools[point.pool].append(point)
    busiest = sorted(pools, key=lambda pool: (-len(pools[pool]), pool))[:most]
    return [_chart(pools[pool]) for pool in busiest if any(point.kind != "terms" for point in pools[pool])]


def _chart(points: Sequence[PoolPoint]) -> PoolChart:
    start, end = min(point.at for point in points), max(point.at for point in points)
    highest = max(1, *(point.amount for point in points))
    across, up = PoolChart.WIDTH - 3 * PoolChart.MARGIN, PoolChart.FLOOR - PoolChart.TOP

    def x_of(point: PoolPoint) -> int:
        return PoolChart.MARGIN + (point.at - start) * across // max(1, end - start)

    def y_of(point: PoolPoint) -> int:
        return PoolChart.FLOOR - max(0, point.amount) * up // highest

    columns: dict[int, list[int]] = {}
    wins = {}
    for before, point in zip([points[0], *points], points, strict=False):
        columns.setdefault(x_of(point), [y_of(before)]).append(y_of(point))
        if point.kind == "award":
            wins[x_of(point)] = y_of(before)
    corners = [(x, y) for x, ys in sorted(columns.items()) for y in (ys[0], min(ys), max(ys), ys[-1])]
    last = points[-1]
    line = [*corners, (PoolChart.WIDTH, y_of(last))]
    return PoolChart(last.pool, start, end, highest, last.amount, line, list(wins.items()))
