"""The one byte form of a JSON value, for hashing and signing. It is bencode, with `t` and `f` added."""

from typing import Any


def canonical(value: Any) -> bytes:
    return _text(value).encode()


def _text(value: Any) -> str:
    kind = type(value)
    if kind is str:
        return f"{len(value) if value.isascii() else len(value.encode())}:{value}"
    if kind is int:
        return f"i{value}e"
    if kind is bool:
        return "t" if value else "f"
    if kind is dict:
        return f"d{''.join([_text(key) + _text(value[key]) for key in sorted(value)])}e"
    if kind is list or kind is tuple:
        return f"l{''.join([_text(item) for item in value])}e"
    raise ValueError(
        f"A record holds text, whole numbers, true, false, lists and objects, not {value!r:.40}."
    )
