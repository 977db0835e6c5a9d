"""An event's fields, as the arguments of its message."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message


def fields_of(message: Message) -> dict[str, Any]:
    """A field inside another is named for both, as in `placed_tile`. One that is unset is left out."""
    found: dict[str, Any] = {}
    field: Any
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        is_map = field.message_type and field.message_type.GetOptions().map_entry
        if is_map or (field.has_presence and not message.HasField(field.name)):
            continue
        if field.is_repeated:
            found[field.name] = [_plain(field, each) for each in value]
        elif field.message_type:
            found |= {f"{field.name}_{name}": each for name, each in fields_of(value).items()}
        else:
            found[field.name] = _plain(field, value)
    return found


def _plain(field: FieldDescriptor, value: Any) -> Any:
    """`BINGO_PRIZE_DOUBLE_LINE` is `double_line`."""
    if enum := field.enum_type:
        first = enum.values[0]
        prefix = first.name.removesuffix("UNSPECIFIED")
        return enum.values_by_number.get(value, first).name.removeprefix(prefix).lower()
    return fields_of(value) if field.message_type else value
