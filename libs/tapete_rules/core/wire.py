"""Any game's view or event, as the bytes of the one message that carries them all.

Serialised protobuf fields can be joined end to end. So a table serialises what is public once, and adds what
is private for each seat. A plug-in's own messages travel as `Any`.
"""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf.any_pb2 import Any as AnyMessage
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorSet
from google.protobuf.message import Message

from tapete.games.v1 import common_pb2, games_pb2
from tapete_rules.core.refusal import Parameter

_VIEW_FIELD: dict[object, int] = {
    field.message_type: field.number for field in games_pb2.View.DESCRIPTOR.fields
}
_EVENT_FIELDS: dict[object, tuple[int, int]] = {
    kind.message_type: (family.number, kind.number)
    for family in games_pb2.Event.DESCRIPTOR.fields
    if family.message_type and family.name != "plug_in"
    for kind in family.message_type.fields
}
_LENGTH_DELIMITED = 2


def view_bytes(view: Message) -> bytes:
    """A serialised `tapete.games.v1.View`."""
    if field := _VIEW_FIELD.get(view.DESCRIPTOR):
        return nested(field, view.SerializeToString())
    return games_pb2.View(plug_in=_packed(view)).SerializeToString()


def event_bytes(event: Message) -> bytes:
    """A serialised `tapete.games.v1.Event`."""
    if fields := _EVENT_FIELDS.get(event.DESCRIPTOR):
        return nested(fields[0], nested(fields[1], event.SerializeToString()))
    return games_pb2.Event(plug_in=_packed(event)).SerializeToString()


def _packed(message: Message) -> AnyMessage:
    packed = AnyMessage()
    packed.Pack(message)
    return packed


def descriptors_of(message: Message) -> bytes:
    """A serialised `FileDescriptorSet` of the message's file and all that it imports, each after its own imports."""
    files = FileDescriptorSet()

    def add(file: Any) -> None:
        if all(each.name != file.name for each in files.file):
            for imported in file.dependencies:
                add(imported)
            described = files.file.add()
            described.MergeFromString(file.serialized_pb)
            _name_for_json(described.message_type, file.message_types_by_name)

    add(message.DESCRIPTOR.file)
    return files.SerializeToString()


def _name_for_json(messages: Iterable[DescriptorProto], by_name: Mapping[str, Any]) -> None:
    """Python's generated code leaves out the fields' JSON names, and other languages' libraries need them."""
    for message in messages:
        for field in message.field:
            field.json_name = by_name[message.name].fields_by_name[field.name].json_name
        _name_for_json(message.nested_type, by_name[message.name].nested_types_by_name)


def nested(field: int, message: bytes) -> bytes:
    """A serialised message, as the field with this number of another."""
    return _head(field, len(message)) + message


@functools.lru_cache(4096)
def _head(field: int, size: int) -> bytes:
    return _varint(field << 3 | _LENGTH_DELIMITED) + _varint(size)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def typed(params: Mapping[str, Parameter]) -> dict[str, common_pb2.Param]:
    """A refusal's or score line's parameters, as the protos carry them."""
    return {
        name: common_pb2.Param(text=value) if isinstance(value, str) else common_pb2.Param(number=value)
        for name, value in params.items()
    }
