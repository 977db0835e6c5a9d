"""The record of what the staff have changed, and searching it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import sqlalchemy as sa
import structlog

from tapete.v1.operations_pb2 import FindChangesRequest, OperatorChange
from tapete_runtime.clock import now_ms
from tapete_runtime.db.schema import BYTEWISE_TEXT, changes
from tapete_runtime.db.statements import AnyRow, Connection, containing, has_text

MOST_WORDS = 6

ChangeSource = Callable[[Connection, FindChangesRequest], Awaitable[Iterable[OperatorChange]]]
"""Gives the newest of its changes that a checked request asks for: up to one more than its `page_size`."""

_LAST = sa.select(sa.func.max(changes.c.number))
_LATEST = 2**62
_log = structlog.get_logger()


async def record_change(connection: Connection, who: str, action: str, target: str, why: str) -> None:
    """Inside the `Database.write` that makes the change."""
    change = {"who": who, "action": action, "target": target, "why": why}
    await connection.insert(
        changes, [{"number": (await connection.value(_LAST) or 0) + 1, "at": now_ms(), **change}]
    )
    connection.after_commit.append(lambda: _log.info("an operator made a change", **change))


def place_of(change: OperatorChange) -> tuple[int, str, int]:
    """The one order of all changes, wherever they are kept."""
    return change.time_ms, change.source, change.number


def searching(
    table: sa.Table, number: sa.Column[int], *texts: sa.ColumnElement[str]
) -> sa.Select[*tuple[Any, ...]]:
    """Of a SQL table that has `at` and `who`, by all of a filter but its target. It takes `search_terms`."""
    at, who = table.c.at, sa.bindparam("by", type_=sa.Text)
    text: sa.ColumnElement[str] = table.c.who
    for more in texts:
        text = text + " " + more
    before = (sa.bindparam(name, type_=sa.BigInteger) for name in ("before_at", "before_number"))
    return (
        sa.select(table)
        .where(at >= sa.bindparam("from_at"), sa.tuple_(at, number) < sa.tuple_(*before))
        .where((who == "") | (_lower(table.c.who) == _lower(who)))
        .where(*(has_text(_lower(text), f"word{place}") for place in range(MOST_WORDS)))
        .order_by(at.desc(), number.desc())
        .limit(sa.bindparam("most"))
    )


def _lower(text: sa.ColumnElement[str]) -> sa.ColumnElement[str]:
    return sa.func.lower(sa.cast(text, BYTEWISE_TEXT))


def search_terms(request: FindChangesRequest, source: str) -> dict[str, Any]:
    wanted, before = request.filter, request.before
    limits = [(wanted.before_ms or _LATEST, -1)]
    if before.source:
        same_time = before.number if source == before.source else _LATEST if source < before.source else -1
        limits.append((before.time_ms, same_time))
    # Only ASCII, as `lower` does in both databases.
    words = [*wanted.text.encode().lower().decode().split(), *[""] * MOST_WORDS]
    return {
        "by": wanted.who,
        "from_at": wanted.from_ms,
        "before_at": min(limits)[0],
        "before_number": min(limits)[1],
        "most": request.page_size + 1,
        **{f"word{place}": containing(words[place]) for place in range(MOST_WORDS)},
    }


_target = sa.bindparam("made_to", type_=sa.Text)
_FOUND = searching(changes, changes.c.number, *changes.c["action", "target", "why"]).where(
    (_target == "") | (changes.c.target == _target)
)


async def recorded_changes(connection: Connection, request: FindChangesRequest) -> list[OperatorChange]:
    """The `ChangeSource` that every service has."""
    terms = search_terms(request, request.service)
    rows = await connection.rows(_FOUND, made_to=request.filter.target, **terms)
    return [shown_change(row, request.service) for row in rows]


def shown_change(row: AnyRow, service: str) -> OperatorChange:
    texts = {name: getattr(row, name) for name in ("who", "action", "target", "why")}
    return OperatorChange(time_ms=row.at, source=service, number=row.number, **texts)
