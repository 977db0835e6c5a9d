"""How the house's accounts changed on each day. The ledger is read once, in order, behind its writer."""

import json
from collections import Counter

import sqlalchemy as sa

from tapete.v1 import wallet_pb2 as pb
from tapete_log.accounts import HOUSE, ISSUED, POOL_PREFIX, RAKE
from tapete_log.rulings import DAY_MS
from tapete_runtime.db.database import Database
from tapete_runtime.db.statements import among
from tapete_runtime.limits.slicing import Pacer
from tapete_wallet.schema import day_totals, totalled, transfers

_MOST_AT_ONCE = 1000

_NEXT = (
    sa.select(*transfers.c["position", "at", "postings"])
    .where(transfers.c.position > sa.select(totalled.c.position).scalar_subquery())
    .order_by(transfers.c.position)
    .limit(_MOST_AT_ONCE)
)
_MOVE_ON = (
    totalled.update().where(totalled.c.position == sa.bindparam("was")).values(position=sa.bindparam("now"))
)
_OF_DAYS = sa.select(day_totals).where(among(day_totals.c.day, "days"))
_BEFORE = (
    sa.select(day_totals.c.account, sa.func.sum(day_totals.c.amount))
    .where(day_totals.c.day < sa.bindparam("first"))
    .group_by(day_totals.c.account)
)


class DayTotals:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def add_up_days(self) -> None:
        pacer = Pacer()
        while await self._step():
            await pacer.rest()

    async def between(self, first: int, last: int) -> pb.ListDayTotalsResponse:
        listed = pb.ListDayTotalsResponse(catching_up=await self._step() and await self._step())
        async with self._db.read() as connection:
            for account, balance in await connection.rows(_BEFORE, first=first):
                listed.opening[account] = int(balance)
            for row in await connection.rows(_OF_DAYS, days=range(first, last + 1)):
                if row.amount:
                    listed.totals.add(**row._asdict())
        return listed

    async def _step(self) -> bool:
        """Tells whether there is more. The sums are made before the write, which then holds up no payment."""
        async with self._db.read() as connection:
            page = await connection.rows(_NEXT)
        if not page:
            return False
        sums: Counter[tuple[int, str]] = Counter()
        for _, at, postings in page:
            for account, amount in json.loads(postings).items():
                if account in (HOUSE, ISSUED, RAKE):
                    sums[at // DAY_MS, account] += amount
                elif account.startswith(POOL_PREFIX):
                    sums[at // DAY_MS, account.rpartition(":")[0]] += amount
        async with self._db.write() as connection:
            # Another replica may have added them meanwhile.
            if await connection.run(_MOVE_ON, was=page[0].position - 1, now=page[-1].position):
                for day, account, amount in await connection.rows(_OF_DAYS, days={day for day, _ in sums}):
                    sums[day, account] += amount
                rows = [
                    {"day": day, "account": account, "amount": sums[day, account]} for day, account in sums
                ]
                await connection.upsert(day_totals, rows)
        return len(page) == _MOST_AT_ONCE
