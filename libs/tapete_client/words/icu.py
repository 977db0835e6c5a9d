"""Filling in an ICU message. A library parses it, and Babel has each language's plurals and numbers."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from babel import Locale
from babel.numbers import format_decimal
from pyicumessageformat import Parser

Parts = list[str | dict[str, Any]]

_KINDS = (None, "number", "plural", "select")


@lru_cache(maxsize=2048)
def parsed(message: str) -> Parts:
    """Raises ValueError for bad syntax, and for the parts of ICU that are not filled in here."""
    try:
        parts: Parts = Parser().parse(message)
    except SyntaxError as error:
        raise ValueError(f"It is not an ICU message. {error}.") from None
    for argument in arguments_in(parts):
        if argument.get("type") not in _KINDS or argument.get("format") or argument.get("offset"):
            raise ValueError(
                f"{argument['name']} must be plain, or a number, plural or select with no style or offset."
            )
    return parts


def arguments_in(parts: Parts) -> Iterator[dict[str, Any]]:
    """Those in every branch too."""
    for part in parts:
        if isinstance(part, dict):
            yield part
            for branch in part.get("options", {}).values():
                yield from arguments_in(branch)


def filled(parts: Parts, value_of: Callable[[str], Any], locale: Locale) -> str:
    """Only the arguments of the branches that are taken are asked for."""
    return "".join(part if isinstance(part, str) else _argument(part, value_of, locale) for part in parts)


def _argument(part: dict[str, Any], value_of: Callable[[str], Any], locale: Locale) -> str:
    value, kind = value_of(part["name"]), part.get("type")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if kind is None:
        return text
    if kind == "number":
        return format_decimal(int(value), locale=locale)
    wanted = [text] if kind == "select" else [f"={text}", locale.plural_form(int(value))]
    branch = next(name for name in (*wanted, "other") if name in part["options"])
    return filled(part["options"][branch], value_of, locale)
