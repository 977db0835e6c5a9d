"""An entry's events as they are sent, which is also how a table keeps them for those who resume."""

from collections.abc import Iterable

from google.protobuf.message import Message

from tapete.v1.table_pb2 import Update
from tapete_rules import Event
from tapete_rules.core.wire import event_bytes, nested

SerialisedEvents = tuple[tuple[bytes, tuple[int, ...] | None, bytes], ...]
"""The fields of each `Event`. Plain tuples take a fraction of the memory, and the garbage collector skips them."""


def serialised(events: Iterable[Event]) -> SerialisedEvents:
    return tuple(
        (_as_field(message), None if seats is None else tuple(seats), _as_field(otherwise))
        for message, seats, otherwise in events
    )


def seen_by(events: SerialisedEvents, seat: int | None) -> bytes:
    """The field `events` of this seat's `Update`. None is a spectator."""
    seen = b""
    for message, seats, otherwise in events:
        seen += message if seats is None or seat in seats else otherwise
    return seen


def _as_field(event: Message | None) -> bytes:
    return b"" if event is None else nested(Update.EVENTS_FIELD_NUMBER, event_bytes(event))
