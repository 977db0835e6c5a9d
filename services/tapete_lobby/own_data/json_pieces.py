"""Writing a JSON document a piece at a time, so that its long lists are never in memory whole."""

import json
from collections.abc import AsyncIterator, Mapping
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from tapete_runtime.limits.slicing import slices


def fields_of(message: Message) -> dict[str, Any]:
    return MessageToDict(message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True)


_encode = json.JSONEncoder(default=fields_of).encode
"""All but ASCII is escaped, so no player's words can act on a terminal."""


async def json_pieces(value: object) -> AsyncIterator[str]:
    """A message is written as protobuf's JSON. An async iterator gives the pages of one list."""
    if isinstance(value, Mapping):
        yield "{"
        for number, (name, each) in enumerate(value.items()):
            yield f"{',' if number else ''}\n{_encode(name)}: "
            async for piece in json_pieces(each):
                yield piece
        yield "}"
    elif isinstance(value, AsyncIterator):
        yield "["
        between = "\n"
        async for page in value:
            for items in slices(map(_encode, page)):
                yield between + ",\n".join(items)
                between = ",\n"
        yield "]"
    else:
        yield _encode(value)
