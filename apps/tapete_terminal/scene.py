"""All that a layout draws from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tapete.v1.table_pb2 import Update


@dataclass(frozen=True)
class Scene:
    update: Update
    seat: int
    names: Sequence[str]
    absent: Mapping[int, str]
    """`away` or `left`, by seat."""
    in_pairs: bool
    age: float = 0
    """Seconds since the update came."""

    @property
    def view(self) -> Any:
        return chosen(self.update.view)

    @property
    def others(self) -> list[int]:
        """In the order of play."""
        return [(self.seat + step) % len(self.names) for step in range(1, len(self.names))]

    def events(self, kind: type[Any]) -> list[Any]:
        """Those of this kind that came with the update."""
        return [event for event in happenings(self.update) if isinstance(event, kind)]

    def named(self, seats: Iterable[int]) -> str:
        *first, last = [self.names[seat] for seat in sorted(seats, key=lambda seat: seat != self.seat)] or [
            "Nobody"
        ]
        if len(first) > 3:
            return f"{first[0]} and {len(first)} others"
        return f"{', '.join(first)} and {last}" if first else last


def chosen(message: Any) -> Any:
    """What the message's one oneof holds: None if that is newer than this client."""
    name = message.WhichOneof(message.DESCRIPTOR.oneofs[0].name)
    return getattr(message, name) if name else None


def happenings(update: Update) -> list[Any]:
    families = [family for family in map(chosen, update.events) if family is not None]
    return [event for event in map(chosen, families) if event is not None]


def enum_words(message: Any, field: str) -> str:
    """`BINGO_PRIZE_DOUBLE_LINE` is `double line`."""
    enum = message.DESCRIPTOR.fields_by_name[field].enum_type
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    value = enum.values_by_number.get(getattr(message, field), enum.values[0])
    return str(value.name).removeprefix(prefix).replace("_", " ").lower()
