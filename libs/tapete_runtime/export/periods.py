"""A service's record of the periods that it has cut. One is *whole* once its part has been exported to the end."""

import sqlalchemy as sa
from grpc import StatusCode

from tapete_rpc.errors import TapeteError
from tapete_runtime.db.database import Database
from tapete_runtime.db.schema import periods
from tapete_runtime.db.statements import AnyRow, Connection

_PERIOD = sa.select(periods).where(periods.c.number == sa.bindparam("wanted"))
_LAST_WHOLE = sa.select(sa.func.max(periods.c.number)).where(periods.c.digest != "")
_LAST_CUT = sa.select(sa.func.coalesce(sa.func.max(periods.c.number), 0))


async def period_numbered(connection: Connection, number: int) -> AnyRow | None:
    return await connection.row(_PERIOD, wanted=number)


async def open_period(connection: Connection) -> int:
    """The one that is yet to be cut."""
    return int(await connection.value(_LAST_CUT)) + 1


async def last_whole_period(db: Database) -> int:
    async with db.read() as connection:
        return await connection.value(_LAST_WHOLE) or 0


def not_next(number: int, last_whole: int) -> TapeteError:
    sentence = f"Period {number} cannot be taken yet: the next is {last_whole + 1}."
    return TapeteError(StatusCode.FAILED_PRECONDITION, "PERIOD_NOT_NEXT", sentence)
