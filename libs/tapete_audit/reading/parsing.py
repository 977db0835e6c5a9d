"""One line of an export as a record, read so that it can mean only one thing."""

import json
import re
from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

from pydantic import ValidationError

from tapete_audit.findings import Place, UnusableInput
from tapete_audit.limits import DEEPEST_NESTING
from tapete_log.canonical import canonical
from tapete_log.entries import Entry
from tapete_log.record import Record, first_problem

R = TypeVar("R", bound=Record)
Fields = dict[str, Any]

_LONGEST_NUMBER = len(str(-(2**63)))
_NUMBER, _TEXT = "(0|-?[1-9][0-9]{0,17})", r'"([ !#-\[\]-~]*)"'
_PLAIN_ENTRY = re.compile(
    f'{{"type":"entry","seq":{_NUMBER},"at":{_NUMBER},"kind":{_TEXT},"seat":{_NUMBER},'
    f'"data":{_TEXT},"deadline":{_NUMBER},"hash":{_TEXT}}}'
)


class BadRecord(Exception):
    """Well-formed JSON that no service writes."""


def parse(text: str, file: str, line: int) -> tuple[Fields, bytes]:
    """A line's fields and their canonical form. Raises UnusableInput if it is not JSON, and BadRecord."""
    try:
        fields = _DECODER.decode(text)
        is_too_deep = text.count("{") + text.count("[") > DEEPEST_NESTING and _is_too_deep(fields)
    except RecursionError:
        is_too_deep = True
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise UnusableInput(f"{Place(file, line)}: this is not one whole JSON record ({cause}).") from None
    if is_too_deep:
        raise UnusableInput(
            f"{Place(file, line)}: it nests deeper than the limit of {DEEPEST_NESTING} levels."
        )
    if type(fields) is not dict or type(fields.get("type")) is not str:
        raise BadRecord("A record is an object with a type.")
    try:
        return fields, canonical(fields)
    except UnicodeError:
        raise BadRecord("It holds text that is not UTF-8.") from None
    except ValueError as error:
        raise BadRecord(str(error)) from None


def plain_entry(text: str) -> tuple[Entry, bytes] | None:
    """A short cut past `parse` for most of an export: an entry with plain text in it, as the services spell it."""
    if not (found := _PLAIN_ENTRY.fullmatch(text)):
        return None
    seq, at, kind, seat, data, deadline, digest = found.groups()
    form = (
        f"d2:ati{at}e4:data{len(data)}:{data}8:deadlinei{deadline}e4:hash{len(digest)}:{digest}"
        f"4:kind{len(kind)}:{kind}4:seati{seat}e3:seqi{seq}e4:type5:entrye"
    )
    return Entry(int(seq), int(at), kind, int(seat), data, int(deadline), digest), form.encode()


def record_of(fields: Fields, kinds: Mapping[str, type[R]]) -> R:
    if fields["type"] not in kinds:
        raise BadRecord(f"A record of the type {fields['type']!r} does not belong here.")
    try:
        return kinds[fields["type"]].model_validate(fields)
    except ValidationError as error:
        raise BadRecord(f"This is not a valid {fields['type']}: {first_problem(error)}") from None


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(DEEPEST_NESTING):
        inner = (
            each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)
        )
        level = [item for items in inner for item in items if type(item) in (dict, list)]
    return bool(level)


def _object(pairs: list[tuple[str, Any]]) -> Fields:
    """Readers disagree on which of two values for a key counts."""
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise BadRecord("An object has the same key twice.")
    return fields


def _whole(digits: str) -> int:
    return int(digits) if len(digits) <= _LONGEST_NUMBER else _not_whole(digits)


def _not_whole(number: str) -> NoReturn:
    raise BadRecord(f"{number:.40} is not a whole number of 64 bits.")


_DECODER = json.JSONDecoder(
    object_pairs_hook=_object, parse_int=_whole, parse_float=_not_whole, parse_constant=_not_whole
)
