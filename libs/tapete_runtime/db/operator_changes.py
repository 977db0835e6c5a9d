"""The record of what operators have changed."""

import sqlalchemy as sa
import structlog

from tapete_runtime.clock import now_ms
from tapete_runtime.db.schema import changes
from tapete_runtime.db.statements import Connection

_log = structlog.get_logger()
_LAST = sa.select(sa.func.max(changes.c.number))


async def record_change(connection: Connection, who: str, action: str, target: str, why: str) -> None:
    """Inside the `Database.write` that makes the change."""
    change = {"who": who, "action": action, "target": target, "why": why}
    await connection.insert(
        changes, [{"number": (await connection.value(_LAST) or 0) + 1, "at": now_ms(), **change}]
    )
    connection.after_commit.append(lambda: _log.info("an operator made a change", **change))
