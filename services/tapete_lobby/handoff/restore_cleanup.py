"""After a restore from backup: closing the tickets whose players have long since gone."""

from dataclasses import dataclass

import sqlalchemy as sa

from tapete.v1.lobby_admin_pb2 import CloseRestoredTicketsResponse
from tapete_lobby.handoff.seat_checker import SeatChecker
from tapete_lobby.handoff.table_opener import MOST_PLANS, TableOpener
from tapete_lobby.model.tickets import Progress, Reason, Stage
from tapete_lobby.storage.schema import planned_tables, tickets
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UNSEATED
from tapete_rpc.errors import unavailable

_UNSEATED = sa.select(tickets).where(UNSEATED)
_TABLES = (
    sa.select(planned_tables)
    .where(planned_tables.c.id > sa.bindparam("after"))
    .order_by(planned_tables.c.id)
    .limit(MOST_PLANS)
)


@dataclass
class RestoreCleanup:
    store: LobbyStore
    opener: TableOpener
    seat_checker: SeatChecker

    async def close_tickets(self) -> CloseRestoredTicketsResponse:
        closed, after = CloseRestoredTicketsResponse(), ""
        async with self.store.write() as uow:
            for ticket in await uow.tickets.load(_UNSEATED):
                closed.refunded_tickets += ticket.is_waiting
                uow.withdraw(ticket, Reason.RESTORED)
        while True:
            async with self.store.read() as uow:
                table_ids = [table.id for table in await uow.tables.load(_TABLES, after=after)]
            if not table_ids:
                return closed
            closed.refunded_tickets += await self._abort_unopened(table_ids)
            closed.finished_tickets += await self._free_ended(table_ids)
            after = table_ids[-1]

    async def _abort_unopened(self, table_ids: list[str]) -> int:
        """A table whose log the restore has lost is aborted too, which accounts for its match numbers."""
        lost = set((await self.seat_checker.check(table_ids)).unknown_table_ids)
        async with self.store.write() as uow:
            tables = (await uow.tables.by_id(table_ids)).values()
            doomed = {each.id: each for each in tables if each.progress != Progress.LIVE or each.id in lost}
            for table in doomed.values():
                table.progress = Progress.ABORTING
            withdrawn = await uow.tickets.having("table_id", doomed)
            for ticket in withdrawn:
                ticket.stage, ticket.reason = Stage.OPENING, Reason.RESTORED
        await self.opener.open_or_abort(list(doomed.values()))
        async with self.store.read() as uow:
            afterwards = await uow.tickets_by_id([ticket.id for ticket in withdrawn])
        if any(ticket.stage == Stage.OPENING for ticket in afterwards):
            raise unavailable("TABLE_OPENING", "The table service has not aborted every table. Ask again.", 1)
        return sum(ticket.reason == Reason.RESTORED for ticket in afterwards)

    async def _free_ended(self, table_ids: list[str]) -> int:
        truth = await self.seat_checker.check(table_ids)
        left = {(seat.player_id, seat.table_id) for seat in truth.left}
        async with self.store.write() as uow:
            tables = await uow.tables.by_id(truth.ended_table_ids)
            uow.ended_tables.update(key for key, table in tables.items() if table.progress == Progress.LIVE)
            done = [
                ticket
                for ticket in await uow.tickets.having("table_id", table_ids)
                if ticket.table_id in uow.ended_tables or (ticket.player, ticket.table_id) in left
            ]
            for ticket in done:
                uow.finish(ticket)
        return len(done)
