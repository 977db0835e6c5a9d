"""The API's values, as the commands show them."""

from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from tapete_commands.output import Failure, print_json, print_table, warn

if TYPE_CHECKING:
    from google.protobuf.message import Message

Item = TypeVar("Item", bound="Message")

Most = Annotated[int, typer.Option(min=1, help="How many to list.")]


async def first_of(listing: AsyncGenerator[Item, None], most: int, option: str = "--most") -> list[Item]:
    found: list[Item] = []
    async with aclosing(listing):
        async for each in listing:
            if len(found) == most:
                warn(f"There are more than these {most:,}. Raise {option} to see them.")
                break
            found.append(each)
    return found


def print_listing(
    items: Iterable[Item], as_json: bool, headings: Sequence[str], row: Callable[[Item], Sequence[object]]
) -> None:
    if as_json:
        print_json([document(each) for each in items])
    else:
        print_table(headings, map(row, items))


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


def check_is_new(file: Path) -> None:
    if file.exists():
        raise Failure(f"{file} exists already. Name a new file.")
    if not file.parent.is_dir():
        raise Failure(f"There is no folder {file.parent}.")
