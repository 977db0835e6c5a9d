"""`tapete replay`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tapete_commands.audit import FINDINGS, UNUSABLE
from tapete_commands.output import Failure, Json, print_json, print_table, say

if TYPE_CHECKING:
    from tapete_audit.stepping import Frame

_ACTS = {
    "open": "the table opens",
    "abort": "the table is called off before it opens",
    "ready": "seat {} is ready",
    "start": "the match starts",
    "move": "seat {} moves",
    "late": "seat {} is late, and the house moves",
    "auto": "the house moves for seat {}",
    "house": "the house",
    "away": "seat {} is away",
    "back": "seat {} is back",
    "left": "seat {} leaves",
    "end": "the match ends",
    "void": "the match is voided",
}


def replay(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="An export, as a folder or a zip.")],
    table: Annotated[
        str,
        typer.Argument(
            metavar="[TABLE]", parser=str.strip, help="The table's id. Without it, they are listed."
        ),
    ] = "",
    seat: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Show only what this seat saw.")
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Wait for Enter after each entry.")] = False,
    as_json: Json = False,
) -> None:
    """Step through one match of an export, with every hand shown or as one seat saw it.

    Exits with 1 at an entry that does not replay, and with 2 if the input cannot be used.
    """
    from tapete_audit import UnusableInput

    try:
        if not table:
            _list(path, as_json)
        elif as_json:
            _print_document(table, _frames(path, table, seat))
        else:
            _print_frames(_frames(path, table, seat), step)
    except UnusableInput as error:
        raise Failure(str(error), UNUSABLE) from None


def _frames(path: Path, table: str, seat: int | None) -> "Iterator[Frame]":
    from tapete_audit.stepping import find_log, frames
    from tapete_log.faults import UNKNOWN_GAME, LogFault

    log = find_log(path, table)
    try:
        yield from frames(log, seat)
    except LogFault as fault:
        if fault.code == UNKNOWN_GAME:
            raise Failure(fault.sentence, UNUSABLE) from None
        raise Failure(
            f"Entry {fault.seq} does not replay ({fault.code}). {fault.sentence}", FINDINGS
        ) from None


def _list(path: Path, as_json: bool) -> None:
    from tapete_audit.report.report import utc
    from tapete_audit.stepping import finished_logs
    from tapete_log.replay import logged_opening

    matches = []
    for log in finished_logs(path):
        with suppress(ValueError, IndexError):  # the audit reports a log with no opening
            opening, last = logged_opening(log.entries[0]), log.entries[-1]
            matches.append(
                (log.start.table, opening.game, opening.stake, len(opening.seats), last.kind, last.at)
            )
    matches.sort(key=lambda match: match[-1])
    if as_json:
        names = ("table", "game", "stake", "seats", "ending", "ended_at")
        print_json({"matches": [dict(zip(names, match, strict=True)) for match in matches]})
    else:
        headings = ("Table", "Game", "Stake", "Seats", "Ending", "Ended at")
        print_table(headings, [(*match[:-1], utc(match[-1])) for match in matches])


def _print_document(table: str, frames: "Iterator[Frame]") -> None:
    entries = []
    for frame in frames:
        events = [{"event": name, "fields": fields} for name, fields in frame.events]
        entries.append({**frame._asdict(), "events": events})
    print_json({"table": table, "entries": entries})


def _print_frames(frames: "Iterator[Frame]", step: bool) -> None:
    opened_at = None
    for frame in frames:
        opened_at = frame.at if opened_at is None else opened_at
        act = _ACTS[frame.kind].format(frame.seat)
        said = f": {frame.data}" if frame.data and isinstance(frame.data, str) else ""
        say(f"{frame.seq:>4} {(frame.at - opened_at) / 1000:>8.1f} s  {act}{said}")
        for line in _details(frame):
            say(f"{'':<19}{line}")
        if step and not sys.stdin.readline():
            step = False


def _details(frame: "Frame") -> Iterator[str]:
    if isinstance(frame.data, dict):
        terms = dict(frame.data.get("opening", frame.data))
        seats = terms.pop("seats", [])
        yield from (f"{name}: {_brief(value)}" for name, value in terms.items())
        for number, seat in enumerate(seats):
            yield f"seat {number}: {seat['player'] or 'a house bot'}, entry {seat['entry']}"
    if frame.forfeits:
        yield f"forfeits: {_brief(frame.forfeits)} (release 0.1.0 paid none)"
    yield from (f"{name}: {_pairs(_set_only(fields))}".removesuffix(": ") for name, fields in frame.events)
    if frame.table:
        yield f"view: {_pairs(frame.table)}"
    yield from (f"seat {seat} sees: {_pairs(fields)}" for seat, fields in frame.hands.items())


def _pairs(fields: dict[str, Any]) -> str:
    return ", ".join(f"{name} {_brief(value)}" for name, value in fields.items())


def _set_only(fields: dict[str, Any]) -> dict[str, Any]:
    """A zero stays, since it can be a seat."""
    return {
        name: value
        for name, value in fields.items()
        if value not in ("", [], {}) and not str(value).endswith("_UNSPECIFIED")
    }


def _brief(value: Any) -> str:
    if isinstance(value, dict):
        return f"({_pairs(_set_only(value))})"
    if isinstance(value, list):
        return f"[{' '.join(map(_brief, value))}]"
    return "-" if value in (None, "") else str(value).lower() if isinstance(value, bool) else str(value)
