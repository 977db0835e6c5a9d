"""All that a layout draws from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from google.protobuf.json_format import MessageToDict

from tapete.v1.table_pb2 import TableInfo, Update
from tapete_client import events_of, view_of


@dataclass(frozen=True)
class Scene:
    """The table as the player's seat sees it. `names` has what to call each seat."""

    update: Update
    seat: int
    names: Sequence[str]
    absent: Mapping[int, str]
    """`away` or `left`, by seat."""
    in_pairs: bool
    info: TableInfo
    age: float = 0
    """Seconds since the update came."""

    @property
    def view(self) -> Any:
        return view_of(self.update, self.info)

    @property
    def others(self) -> list[int]:
        """In the order of play."""
        return [(self.seat + step) % len(self.names) for step in range(1, len(self.names))]

    def events(self, kind: type[Any]) -> list[Any]:
        """Those of this kind that came with the update."""
        return [event for event in events_of(self.update, self.info) if isinstance(event, kind)]

    def named(self, seats: Iterable[int]) -> str:
        *first, last = [self.names[seat] for seat in sorted(seats, key=lambda seat: seat != self.seat)] or [
            "Nobody"
        ]
        if len(first) > 3:
            return f"{first[0]} and {len(first)} others"
        return f"{', '.join(first)} and {last}" if first else last


def enum_words(message: Any, field: str) -> str:
    """`BINGO_PRIZE_DOUBLE_LINE` is `double line`."""
    enum = message.DESCRIPTOR.fields_by_name[field].enum_type
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    value = enum.values_by_number.get(getattr(message, field), enum.values[0])
    return str(value.name).removeprefix(prefix).replace("_", " ").lower()


def worded_fields(scene: Scene, message: Any) -> list[tuple[str, str]]:
    """The name and value, in plain words, of each field of any message that has something to say."""
    fields = MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    worded = []
    for name in (field.name for field in message.DESCRIPTOR.fields if field.name in fields):
        is_seat = name in ("seat", "turn", "dealer") and fields[name] in range(len(scene.names))
        if text := scene.names[int(fields[name])] if is_seat else _worded(fields[name]):
            worded.append((name.replace("_", " "), text))
    return worded


def _worded(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list():
            return " ".join(
                f"[{_worded(each)}]" if isinstance(each, dict) else _worded(each) or "-" for each in value
            )
        case dict():
            worded = ((name.replace("_", " "), _worded(each)) for name, each in sorted(value.items()))
            return ", ".join(f"{name} {text}" for name, text in worded if text)
    return str(value)
