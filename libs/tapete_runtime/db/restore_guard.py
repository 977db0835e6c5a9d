"""Keeping players away from a restored store until what was live in it has been refunded."""

import sqlalchemy as sa

from tapete_runtime.config.errors import SetupError
from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import changes
from tapete_runtime.db.statements import Connection

RESTORE, RESTORED = "restore", "restored"
"""The two actions in the record of changes between which a store is closed."""

_LAST = (
    sa.select(changes.c.action)
    .where(changes.c.action.in_([RESTORE, RESTORED]))
    .order_by(changes.c.number.desc())
    .limit(1)
)


async def is_newly_restored(connection: Connection) -> bool:
    return bool(await connection.value(_LAST) == RESTORE)


async def refuse_if_newly_restored(db: Database) -> None:
    async with db.read() as connection:
        if await is_newly_restored(connection):
            raise SetupError(
                f"The {db.service} database has just been restored. Run `tapete admin restored`."
            )
