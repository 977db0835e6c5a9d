"""Times, and lengths of time, as an operator types them."""

import re
from datetime import UTC, datetime, time, timedelta

import typer

from tapete_runtime.clock import now_ms

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_LONGEST_S = 366 * _UNITS["d"]


def seconds_in(typed: str) -> int:
    """5400 for `1h30m`."""
    if re.fullmatch(r"([0-9]{1,9}[dhms])+", typed):
        seconds = sum(int(count) * _UNITS[unit] for count, unit in re.findall(r"([0-9]+)(.)", typed))
        if 0 < seconds <= _LONGEST_S:
            return seconds
    raise typer.BadParameter(
        "give a length of time with its unit, such as 45s, 30m, 1h30m or 7d, up to a year."
    )


def duration(seconds: int) -> str:
    """`1h30m` for 5400."""
    parts = []
    for unit, size in _UNITS.items():
        count, seconds = divmod(seconds, size)
        parts += [f"{count}{unit}"] if count else []
    return "".join(parts)


def time_in(typed: str, *, is_past: bool = False) -> int:
    """In milliseconds since 1970. A time of day alone is the next such, and one with no offset is in UTC."""
    try:
        if re.match(r"[0-9]{2}:", typed):
            clock = time.fromisoformat(typed)
            now = datetime.fromtimestamp(now_ms() / 1000, clock.tzinfo or UTC)
            start = datetime.combine(now.date(), clock, now.tzinfo)
            start += timedelta(days=(start <= now) - is_past)
        else:
            start = datetime.fromisoformat(typed)
    except ValueError:
        raise typer.BadParameter(
            "give a time such as 20:00, 20:00+01:00, 2031-06-15 or 2031-06-15T20:00."
        ) from None
    if (start_ms := round(start.replace(tzinfo=start.tzinfo or UTC).timestamp() * 1000)) <= 0:
        raise typer.BadParameter("give a time since 1970." if is_past else "that time has passed.")
    return start_ms


def past_time_in(typed: str) -> int:
    """The same, but a time of day alone is the latest such."""
    return time_in(typed, is_past=True)
