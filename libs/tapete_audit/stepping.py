"""Going through one match of an export entry by entry, with every hand shown or as one seat saw it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from tapete_audit.checks.matches import Log, logs_in
from tapete_audit.checks.parallel_replay import stretches_of
from tapete_audit.findings import Findings, UnusableInput
from tapete_audit.reading.exports import open_exports
from tapete_log.entries import NO_SEAT, Data
from tapete_log.replay import replay_steps
from tapete_log.results import match_ended
from tapete_log.table_log import TableLog

Shown = dict[str, Any]


class Frame(NamedTuple):
    seq: int
    at: int
    kind: str
    seat: int
    data: Data
    """Empty where the chosen seat was not told: another's move can name hidden cards."""
    events: list[tuple[str, Shown]]
    table: Shown
    """The fields of the view that have changed: the chosen seat's, or else a spectator's."""
    hands: dict[int, Shown]
    """With no seat chosen: the changed fields that only each seat sees."""
    forfeits: list[int]
    """At the end of a match that has any: each seat's part of the prizes whose winners all left."""


def finished_logs(path: Path, table: str = "") -> Iterator[Log]:
    """Those of the exports at `path`, or only that of `table`."""
    for export in open_exports([path]):
        for lines in stretches_of(export.tables):
            if any(table in text for _, text in lines):
                found = logs_in(export.tables.name, lines, [], Findings())
                yield from (log for log in found if isinstance(log, Log) and table in ("", log.start.table))


def find_log(path: Path, table: str) -> Log:
    for log in finished_logs(path, table):
        return log
    raise UnusableInput(
        f"{path} has no finished match at the table {table}. Leave the table out to list them."
    )


def frames(log: Log, seat: int | None = None) -> Iterator[Frame]:
    """Raises LogFault at the first entry that is wrong."""
    shown: dict[int | None, Shown] = {}

    def changes(viewer: int | None, view: Shown) -> Shown:
        before, shown[viewer] = shown.get(viewer, {}), view
        return {field: view.get(field) for field in view | before if view.get(field) != before.get(field)}

    for state in replay_steps(log.start.table, log.entries):
        entry, seats = state.last, range(len(state.opening.seats))
        if seat is not None and seat not in seats:
            raise UnusableInput(f"The table {state.table} has the seats 0 to {len(seats) - 1}, not {seat}.")
        is_private = entry.seat != NO_SEAT and state.opening.kind.room
        is_hidden = seat is not None and entry.seat not in (seat, NO_SEAT)
        if is_private and is_hidden:
            continue
        told = (event.message if seat is None else event.seen_by(seat) for event in state.events)
        events = [(message.DESCRIPTOR.name, _fields(message)) for message in told if message is not None]
        view, hands = _view(state, seat), {}
        for each in () if seat is not None else [entry.seat] if is_private else seats:
            own = {field: value for field, value in _view(state, each).items() if value != view.get(field)}
            if changed := changes(each, own):
                hands[each] = changed
        data = "" if is_hidden else entry.data
        yield Frame(
            entry.seq,
            entry.at,
            entry.kind,
            entry.seat,
            data,
            events,
            changes(None, view),
            hands,
            _forfeits(state),
        )


def _forfeits(state: TableLog) -> list[int]:
    forfeits = [seat.forfeit for seat in match_ended(state).seats] if state.is_over else []
    return forfeits if any(forfeits) else []


def _view(state: TableLog, seat: int | None) -> Shown:
    return _fields(state.match.view(seat)) if state.match else {}


def _fields(message: Message) -> Shown:
    """In the order of the proto, whichever of them are zero."""
    fields = MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    return {field.name: fields[field.name] for field in message.DESCRIPTOR.fields if field.name in fields}
