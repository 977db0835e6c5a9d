"""Checks of the request fields that many methods have."""

import base64
import json
import re
from collections.abc import Callable, Sequence, Sized
from typing import Any, TypeVar

from grpc import StatusCode

from tapete.v1.operations_pb2 import ChangeFilter
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.db.operator_changes import MOST_WORDS

Item = TypeVar("Item")

ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
LONGEST_WHY = 500
DEFAULT_PAGE = 50
LARGEST_PAGE = 200
_LONGEST_SEARCH = 200


def checked_id(field: str, value: str) -> str:
    if not ID.fullmatch(value):
        raise invalid(field, f"{field} must be 1 to 64 letters, digits, `-` or `_`.")
    return value


def checked_why(why: str) -> str:
    if not why.strip() or len(why) > LONGEST_WHY or not why.isprintable():
        raise invalid("why", f"Say why, in one line of up to {LONGEST_WHY} characters.")
    return why


def check_filter(wanted: ChangeFilter) -> None:
    for field in ("text", "who", "target"):
        if len(text := getattr(wanted, field)) > _LONGEST_SEARCH or not " ".join(text.split()).isprintable():
            raise invalid(field, f"{field} is text of up to {_LONGEST_SEARCH} characters.")
    if len(wanted.text.split()) > MOST_WORDS:
        raise invalid("text", f"Search for {MOST_WORDS} words at most.")


def check_batch(field: str, items: Sized, most: int) -> None:
    if len(items) > most:
        raise invalid(field, f"{field} holds {len(items)}, and the limit is {most}.")


def page_size(asked: int) -> int:
    """A page that is too large is cut down, as clients expect of a list."""
    if asked < 0:
        raise invalid("page_size", "page_size cannot be negative.")
    return min(asked or DEFAULT_PAGE, LARGEST_PAGE)


def page_of(
    rows: Sequence[Item], size: int, place: Callable[[Item], Sequence[int | str]]
) -> tuple[Sequence[Item], str]:
    """Given up to `size` + 1 rows: the page, and the token that holds the place of its last row."""
    if len(rows) <= size:
        return rows, ""
    return rows[:size], base64.urlsafe_b64encode(json.dumps(list(place(rows[size - 1]))).encode()).decode()


def place_in(token: str, *first: Any) -> list[Any]:
    """The place that a page token holds, shaped like `first`, which is the place before the first page."""
    if not token:
        return list(first)
    try:
        place = json.loads(base64.urlsafe_b64decode(token[:1000]))
        if (
            type(place) is list
            and list(map(type, place)) == list(map(type, first))
            and all(map(_storable, place))
        ):
            return place
    except (ValueError, RecursionError):
        pass
    raise TapeteError(StatusCode.INVALID_ARGUMENT, "BAD_PAGE_TOKEN", "That page token is not from this list.")


def _storable(value: int | str) -> bool:
    return value.isprintable() if isinstance(value, str) else abs(value) < 2**63
