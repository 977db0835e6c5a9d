"""The API's values, as the commands show them."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from google.protobuf.message import Message


def document(message: "Message", descriptors: bytes = b"") -> dict[str, Any]:
    """Protobuf's own JSON, under the names in the .proto files. A 64-bit number is a string.

    A message that holds a plug-in's view needs the `descriptors` of its table.
    """
    from google.protobuf.json_format import MessageToDict

    from tapete_client.messages import pool_of

    return MessageToDict(
        message,
        preserving_proto_field_name=True,
        always_print_fields_with_no_presence=True,
        descriptor_pool=pool_of(descriptors),
    )


def word(enum: Any, value: int) -> str:
    """`playing` for PHASE_PLAYING."""
    return str(enum.Name(value)).rpartition("_")[2].lower()
