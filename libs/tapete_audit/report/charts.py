"""A pool's amount over time, as SVG."""

from collections.abc import Sequence
from html import escape

from tapete_audit.report.report import utc
from tapete_audit.report.rows import PoolPoint

_WIDTH, _TOP, _FLOOR, _HEIGHT = 320, 16, 112, 128
_MARGIN = 4


def pool_chart(points: Sequence[PoolPoint]) -> str:
    """A step for each change, and a dot where the pool was won. Its size does not grow with the points."""
    start, end = min(point.at for point in points), max(point.at for point in points)
    highest = max(1, *(point.amount for point in points))

    def x_of(point: PoolPoint) -> int:
        return _MARGIN + (point.at - start) * (_WIDTH - 3 * _MARGIN) // max(1, end - start)

    def y_of(point: PoolPoint) -> int:
        return _FLOOR - max(0, point.amount) * (_FLOOR - _TOP) // highest

    columns: dict[int, list[int]] = {}
    wins = {}
    for before, point in zip([points[0], *points], points, strict=False):
        columns.setdefault(x_of(point), [y_of(before)]).append(y_of(point))
        if point.kind == "award":
            wins[x_of(point)] = y_of(before)
    corners = [f"{x},{y}" for x, ys in sorted(columns.items()) for y in (ys[0], min(ys), max(ys), ys[-1])]
    line = " ".join([*corners, f"{_WIDTH},{y_of(points[-1])}"])
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="The pool reached {highest:,} coins">'
        f'<line x1="0" x2="{_WIDTH}" y1="{_TOP}" y2="{_TOP}"/><line x1="0" x2="{_WIDTH}" y1="{_FLOOR}" y2="{_FLOOR}"/>'
        f'<path d="M{_MARGIN},{_FLOOR} {line} {_WIDTH},{_FLOOR}z"/><polyline points="{line}"/>'
        + "".join(f'<circle cx="{x}" cy="{y}" r="3.5"/>' for x, y in wins.items())
        + f'<text y="{_TOP - 6}">{highest:,}</text><text y="{_HEIGHT - 3}">{escape(utc(start))}</text>'
        f'<text x="{_WIDTH}" y="{_HEIGHT - 3}" text-anchor="end">{escape(utc(end))}</text></svg>'
    )
