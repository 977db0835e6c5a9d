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
        return _object(value)
    if kind is list or kind is tuple:
        return f"l{''.join([_text(item) for item in value])}e"
    raise ValueError(
        f"A record holds text, whole numbers, true, false, lists and objects, not {value!r:.40}."
    )


def _object(fields: dict[str, Any]) -> str:
    """With the commonest cases of `_text` written out, which halves the time that a record takes."""
    parts = []
    for key in sorted(fields):
        value = fields[key]
        name = f"{len(key)}:{key}" if key.isascii() else _text(key)
        if type(value) is int:
            parts.append(f"{name}i{value}e")
        elif type(value) is str and value.isascii():
            parts.append(f"{name}{len(value)}:{value}")
        else:
            parts.append(name + _text(value))
    return f"d{''.join(parts)}e"
