"""Which periods' logs can be pruned: those from which neither the last export nor any later one carries a match.

So the last export can always be taken again, as it must be if its files never reached the disk.
"""

from typing import NamedTuple

import sqlalchemy as sa

from tapete.v1 import table_pb2 as pb
from tapete_rpc.errors import TapeteError
from tapete_runtime.db.schema import periods
from tapete_runtime.export.outstanding import outstanding
from tapete_runtime.export.periods import last_whole_period
from tapete_runtime.export.turns import Turns
from tapete_runtime.service import ServiceRuntime
from tapete_table.storage.export import first_period_needed

_IN_ORDER = ("table", "lobby", "jackpot", "wallet", "jackpot")
"""Each is asked after those that send to it, so that nothing passes unseen from one to the next meanwhile."""
_CARRY_SINCE = sa.select(sa.func.min(periods.c.carry_since)).where(periods.c.number >= sa.bindparam("last"))


class Prunable(NamedTuple):
    """The last period that can be pruned, and what keeps the next."""

    through: int
    obstacle: pb.Retention.Obstacle.ValueType
    sentence: str


async def prunable(runtime: ServiceRuntime, pruned: int) -> Prunable:
    await runtime.upgrade.refresh()
    if runtime.upgrade.finished_at is None:
        sentence = "Nothing can be pruned until `tapete admin upgrade finish` has been run."
        return Prunable(pruned, pb.Retention.OBSTACLE_UPGRADE_UNFINISHED, sentence)
    last = await last_whole_period(runtime.db)
    if pruned >= last - 1:
        return _awaiting_export(pruned)
    async with runtime.db.read() as connection:
        carry_since = await connection.value(_CARRY_SINCE, last=last)
    for service in filter(runtime.deployed.__contains__, _IN_ORDER):
        try:
            found = await (
                outstanding(runtime, last)
                if service == "table"
                else Turns(runtime).outstanding(service, last)
            )
        except TapeteError:
            sentence = f"The {service} service does not answer, so what later exports need is not known."
            return Prunable(pruned, pb.Retention.OBSTACLE_SERVICE_UNAVAILABLE, sentence)
        if found.undelivered_events:
            sentence = (
                f"The {service} service has yet to deliver events from before the last export."
                " If that lasts, see `tapete admin parked`."
            )
            return Prunable(pruned, pb.Retention.OBSTACLE_EVENTS_UNDELIVERED, sentence)
        carry_since = min(carry_since, found.oldest_cause_ms or carry_since)
    async with runtime.db.read() as connection:
        first = await first_period_needed(connection, last, carry_since)
    if first == last:
        return _awaiting_export(last - 1)
    through = max(first - 1, pruned)
    sentence = (
        f"The last export or the next carries matches of period {through + 1} or before,"
        " so that period stays until a later one has been exported."
    )
    return Prunable(through, pb.Retention.OBSTACLE_CARRIED, sentence)


def _awaiting_export(through: int) -> Prunable:
    sentence = f"Period {through + 1} stays until it and period {through + 2} have been exported."
    return Prunable(through, pb.Retention.OBSTACLE_NOT_EXPORTED, sentence)
