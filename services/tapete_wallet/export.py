"""The ledger's part of an export."""

import json
from collections.abc import AsyncIterator
from typing import Any

import sqlalchemy as sa

from tapete_log.export_format import Balance, Header, OpenHold, Part, TournamentStep, Transfer
from tapete_log.tournaments.steps import step_in
from tapete_runtime.db.database import Database
from tapete_runtime.db.paging import Paged
from tapete_runtime.db.statements import AnyRow, Connection
from tapete_wallet.past_balances import BALANCES
from tapete_wallet.schema import holds, tournament_steps, tournaments, transfers
from tapete_wallet.store import LAST_POSITION, terms_at

_then = sa.bindparam("then", type_=sa.BigInteger)
_unsettled = sa.and_(holds.c.settled > _then, holds.c.opened <= _then)
_OPEN_HOLDS = Paged(sa.select(holds).where(_unsettled, holds.c.closed > _then), holds.c.opened)
_CASHOUTS = Paged(
    sa.select(transfers, holds.c.closed)
    .join(holds, holds.c.closed == transfers.c.position)
    .where(_unsettled, holds.c.closed <= _then),
    holds.c.closed,
)
_up_to_cut = transfers.c.position <= sa.bindparam("cut")
_TRANSFERS = Paged(
    sa.select(transfers, *tournament_steps.c["tournament", "seq", "step"])
    .outerjoin(tournament_steps, tournament_steps.c.position == transfers.c.position)
    .where(_up_to_cut),
    transfers.c.position,
)
_UNFINISHED = Paged(sa.select(tournaments.c.id).where(tournaments.c.closed > _then), tournaments.c.id)
_STEPS = Paged(
    sa.select(tournament_steps).where(
        tournament_steps.c.tournament == sa.bindparam("tournament"), tournament_steps.c.position <= _then
    ),
    tournament_steps.c.position,
)
_OLDEST_CAUSE = sa.select(sa.func.min(transfers.c.caused_at)).where(transfers.c.position > _then, _up_to_cut)


async def oldest_cause(connection: Connection, after: int, up_to: int = 2**62) -> int | None:
    """Of the records between two positions."""
    oldest: int | None = await connection.value(_OLDEST_CAUSE, then=after, cut=up_to)
    return oldest


class LedgerPart:
    part: Part = "ledger"

    def __init__(self, db: Database) -> None:
        self._db = db

    async def cut(self, connection: Connection, period: int) -> int:
        return int(await connection.value(LAST_POSITION))

    async def records(self, header: Header, carry_since: int) -> AsyncIterator[dict[str, Any]]:
        db, then = self._db, header.opened_position
        async for row in BALANCES.rows(db, "", then=then):
            if row.balance:
                yield Balance(account=row.account, amount=row.balance).model_dump()
        async for row in _OPEN_HOLDS.rows(db, 0, then=then):
            yield OpenHold(hold=row.hold, player=row.player, amount=row.amount, at=row.at).model_dump()
        for record in await self._terms_at(then):
            yield record
        async for row in _CASHOUTS.rows(db, 0, then=then):
            yield _transfer(row)
        # Sorted here, since the order must be the same whatever the database's collation.
        for tournament in sorted([row.id async for row in _UNFINISHED.rows(db, "", then=then)]):
            async for row in _STEPS.rows(db, 0, tournament=tournament, then=then):
                yield _step(row)
        async for row in _TRANSFERS.rows(db, then, cut=header.cut_position):
            yield await self._record(row)

    async def records_after(self, position: int) -> list[dict[str, Any]]:
        return [await self._record(row) for row in await _TRANSFERS.page(self._db, position, cut=2**62)]

    async def oldest_cause(self, header: Header) -> int | None:
        async with self._db.read() as connection:
            return await oldest_cause(connection, header.opened_position, header.cut_position)

    async def _record(self, row: AnyRow) -> dict[str, Any]:
        if row.kind == "terms":
            return (await self._terms_at(row.position))[0]
        return _step(row) if row.kind == "tournament" else _transfer(row)

    async def _terms_at(self, position: int) -> list[dict[str, Any]]:
        async with self._db.read() as connection:
            terms = await terms_at(connection, position)
        return [terms.model_dump()] if terms else []


def _step(row: AnyRow) -> dict[str, Any]:
    return TournamentStep(
        position=row.position, at=row.at, tournament=row.tournament, seq=row.seq, step=step_in(row.step)
    ).model_dump()


def _transfer(row: AnyRow) -> dict[str, Any]:
    return Transfer(
        position=row.position,
        at=row.at,
        key=row.key,
        kind=row.kind,
        postings=json.loads(row.postings),
        holds=row.holds.split(),
        table=row.table_id,
        by=row.who,
        why=row.why,
    ).model_dump()
