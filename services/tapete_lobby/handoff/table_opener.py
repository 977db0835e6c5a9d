"""Having the table service open the tables that were decided, or abort them if it will not."""

import asyncio
from collections.abc import Collection, Mapping, Sequence

import sqlalchemy as sa
import structlog
from google.protobuf.message import DecodeError
from grpc import StatusCode

from tapete.v1 import table_pb2 as pb
from tapete.v1.notifications_pb2 import Notification, SeatReady
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete_lobby.model.tickets import (
    CLAIM_MS,
    TOURNAMENT_SEAT_MS,
    PlannedTable,
    Progress,
    Reason,
    Stage,
    Ticket,
)
from tapete_lobby.storage.batched_writes import BatchedWrites
from tapete_lobby.storage.schema import planned_tables
from tapete_lobby.storage.scopes import of_queue
from tapete_lobby.storage.store import LobbyStore
from tapete_lobby.storage.unit_of_work import UNOPENED, UnitOfWork
from tapete_rpc.errors import TapeteError
from tapete_runtime.clock import postponed
from tapete_runtime.rpc.service_client import ServiceClient

PATIENCE_MS = 10_000
"""Longer than a takeover, so that a table is aborted only when the table service is in real trouble."""
_RETRY_MS = 250
_LOOK_AHEAD_S = 0.01
MOST_PLANS = 100

_log = structlog.get_logger()
_DUE = (
    sa.select(planned_tables)
    .where(UNOPENED, planned_tables.c.due_at <= sa.bindparam("now"))
    .order_by(planned_tables.c.due_at)
    .limit(MOST_PLANS)
)
_NEXT_DUE = sa.select(sa.func.min(planned_tables.c.due_at)).where(UNOPENED)


class TableOpener:
    def __init__(self, service_client: ServiceClient, store: LobbyStore) -> None:
        self._service_client = service_client
        self._store = store
        self._table = TableServiceStub(service_client.channel("table"))
        self._claims = BatchedWrites("tables to open", store, _claim_all)
        self._answers = BatchedWrites("tables to open", store, _record_all)

    async def open_decided(self) -> None:
        decided = self._store.decided
        while decided:
            await self.open_or_abort([decided.popleft() for _ in range(min(len(decided), MOST_PLANS))])

    async def open_for_tournaments(self) -> None:
        """None waits for the answer to the one before, so the pace holds however far away the stores are."""
        decided, clock = self._store.decided_in_tournaments, asyncio.get_running_loop().time
        calls, due = [], clock()
        while decided:
            tables: list[PlannedTable] = []
            while decided and len(tables) < MOST_PLANS and due <= clock() + _LOOK_AHEAD_S:
                tables.append(table := decided.popleft())
                due += len(_plan_of(table).seats) * TOURNAMENT_SEAT_MS / 1000
            calls.append(asyncio.create_task(self.open_or_abort(tables)))
            await asyncio.sleep(due - clock())
        await asyncio.gather(*calls)

    async def try_again(self) -> None:
        """Take up the tables that were left unopened, by this replica or one that has gone."""
        async with self._store.read() as uow:
            next_due = await uow.connection.value(_NEXT_DUE)
            is_due = next_due is not None and next_due <= uow.now
            due = await uow.tables.load(_DUE, now=uow.now) if is_due else []
        claimed = await self._claims.submit_each((table.id, of_queue(table.queue)) for table in due)
        await self.open_or_abort([table for table in claimed if table])
        self._store.alarms.table_due.set(next_due)  # if that has passed, the next run finds the one after

    async def open_or_abort(self, tables: Sequence[PlannedTable]) -> None:
        """Up to 100. Open or abort each, as its stored progress says, and record what its log begins with."""
        states: dict[str, int] = {}
        for progress in (Progress.OPENING, Progress.ABORTING):
            if chosen := [table for table in tables if table.progress == progress]:
                states.update(zip((table.id for table in chosen), await self._call(chosen), strict=True))
        await self._answers.submit_each(((each.id, states[each.id]), of_queue(each.queue)) for each in tables)

    async def _call(self, tables: Sequence[PlannedTable]) -> Sequence[int]:
        """A call that fails for what is in it is made again in halves, so that a bad plan fails alone."""
        try:
            return await self._send(list(map(_plan_of, tables)), tables[0].progress)
        except TapeteError as error:
            if not _may_be_a_plans_fault(error):
                if not all(table.stalled for table in tables):
                    _log.warning("tables could not be opened", tables=len(tables), problem=error.sentence)
                return [pb.OPEN_STATE_BUSY] * len(tables)
            if half := len(tables) // 2:
                return [*await self._call(tables[:half]), *await self._call(tables[half:])]
            return [await self._give_up(tables[0], error)]

    async def _give_up(self, table: PlannedTable, why: TapeteError) -> int:
        """Abort it without its terms. The abort is still logged, so that its players' match numbers have no gap."""
        _log.error("a table cannot be opened", table_id=table.id, game=table.game, problem=why.sentence)
        bare = pb.TablePlan(table_id=table.id, game=table.game, stake=max(_plan_of(table).stake, 0))
        for seat in _plan_of(table).seats:
            bare.seats.add(player_id=seat.player_id, hold_id=seat.hold_id, match_number=seat.match_number)
        try:
            return (await self._send([bare], Progress.ABORTING))[0]
        except TapeteError as error:
            can_have_no_log = error.code is StatusCode.INVALID_ARGUMENT
            return pb.OPEN_STATE_ABORTED if can_have_no_log else pb.OPEN_STATE_UNSPECIFIED

    async def _send(self, plans: Sequence[pb.TablePlan], progress: int) -> Sequence[int]:
        if progress == Progress.OPENING:
            return (await self._service_client.call(self._table.Open, pb.OpenRequest(plans=plans))).states
        return (await self._service_client.call(self._table.Abort, pb.AbortRequest(plans=plans))).states


def _may_be_a_plans_fault(error: TapeteError) -> bool:
    is_too_large = error.code is StatusCode.RESOURCE_EXHAUSTED and error.is_from_grpc
    has_raised = error.code is StatusCode.INTERNAL and not error.is_from_grpc
    return is_too_large or has_raised or error.code is StatusCode.INVALID_ARGUMENT


def _plan_of(table: PlannedTable) -> pb.TablePlan:
    """One that is damaged comes back with no seats, which the rules refuse."""
    try:
        return pb.TablePlan.FromString(table.plan)
    except DecodeError:
        return pb.TablePlan(table_id=table.id, game=table.game)


async def _claim_all(uow: UnitOfWork, table_ids: list[str]) -> list[PlannedTable | None]:
    """None for a table that another replica has taken up meanwhile."""
    found = (await uow.tables.by_id(table_ids)).values()
    due = {table.id: table for table in found if table.progress != Progress.LIVE and table.due_at <= uow.now}
    for table in due.values():
        table.due_at = uow.now + CLAIM_MS
        # One that no replica has asked about, as when all were down, is asked about first.
        if table.stalled and table.decided_at + PATIENCE_MS <= uow.now:
            table.progress = Progress.ABORTING
    return [due.get(key) for key in table_ids]


async def _record_all(uow: UnitOfWork, states: list[tuple[str, int]]) -> list[None]:
    await record_openings(uow, dict(states))
    return [None] * len(states)


async def record_openings(uow: UnitOfWork, states: Mapping[str, int]) -> None:
    """`states` are what the table service has said, by table. News of a table that has moved on is dropped."""
    tables = await uow.tables.by_id(states)
    seated: dict[str, list[Ticket]] = {key: [] for key in tables}
    for ticket in await uow.tickets.having("table_id", tables):
        if ticket.stage == Stage.OPENING:
            seated[ticket.table_id].append(ticket)
    for table in tables.values():
        state = states[table.id]
        if table.progress == Progress.LIVE:
            continue
        if state == pb.OPEN_STATE_OPENED:
            _seat(uow, table, seated[table.id])
        elif state == pb.OPEN_STATE_ABORTED:
            _undo(uow, table, seated[table.id])
        else:
            # One table that gets no answer of its own, as when its shard changes hands, is no sign of overload.
            table.stalled = state == pb.OPEN_STATE_BUSY
            if not table.stalled and postponed(table.decided_at + PATIENCE_MS) <= uow.now:
                table.progress = Progress.ABORTING
            table.due_at = uow.now + _RETRY_MS


def _seat(uow: UnitOfWork, table: PlannedTable, tickets: Collection[Ticket]) -> None:
    table.progress, table.stalled = Progress.LIVE, False
    for ticket in tickets:
        ticket.stage, ticket.reason = Stage.SEATED, ""
        uow.notify(ticket.player, Notification(seat_ready=SeatReady(table_id=table.id, game=table.game)))
    uow.connection.after_commit.append(
        lambda: _log.info("players were seated", table_id=table.id, game=table.game, players=len(tickets))
    )


def _undo(uow: UnitOfWork, table: PlannedTable, tickets: Collection[Ticket]) -> None:
    """The wish to abort is stored before the call, so an abort that nobody wished for is a refused plan."""
    was_refused = table.progress == Progress.OPENING
    uow.ended_tables.add(table.id)
    # After a restore, a table that has lost its log can have lost players too.
    holds = {seat.hold_id for seat in _plan_of(table).seats if seat.hold_id}
    uow.released |= holds - {ticket.id for ticket in tickets}
    for ticket in tickets:
        ticket.starts_at = 0
        if was_refused or ticket.reason:
            uow.refund(ticket, ticket.reason or Reason.TABLE_REFUSED)
        else:
            uow.enqueue(ticket)
    uow.connection.after_commit.append(
        lambda: _log.warning("a table was aborted", table_id=table.id, game=table.game, refused=was_refused)
    )
