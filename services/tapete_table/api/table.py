"""TableService: to the players' methods it adds those for the lobby, operators and auditors."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from tapete.v1 import table_pb2 as pb
from tapete.v1.events_pb2 import SeatLeft
from tapete_log import entries as kinds
from tapete_log.opening import opening_of
from tapete_log.results import match_ended
from tapete_log.rulings import dodgers
from tapete_log.table_log import NOT_READY
from tapete_rpc.errors import TapeteError, invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.operator_changes import record_change
from tapete_runtime.export.exporter import Exporter
from tapete_runtime.export.periods import last_whole_period
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import check_batch, checked_id, checked_why, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime
from tapete_table import errors
from tapete_table.api.play import PlayApi
from tapete_table.cluster.forwarding import Forwarding
from tapete_table.match.house import Act
from tapete_table.match.recovery import recover
from tapete_table.match.registry import MatchRegistry, State
from tapete_table.retention.pruner import Pruner
from tapete_table.storage.export import check_unpruned
from tapete_table.storage.log_store import LogStore, StoredLog
from tapete_table.streams.people import People
from tapete_table.streams.subscriber import Subscriber


class TableApi(PlayApi):
    def __init__(
        self,
        runtime: ServiceRuntime,
        store: LogStore,
        registry: MatchRegistry,
        forwarding: Forwarding,
        people: People,
        pruner: Pruner,
        exporter: Exporter,
    ) -> None:
        super().__init__(runtime, store, registry, forwarding, people)
        self._pruner = pruner
        self._exporter = exporter

    @allow("lobby")
    async def open(self, request: pb.OpenRequest, caller: Caller) -> pb.OpenResponse:
        return pb.OpenResponse(states=await self._open_or_abort(request.plans, caller, abort=False))

    @allow("lobby")
    async def abort(self, request: pb.AbortRequest, caller: Caller) -> pb.AbortResponse:
        return pb.AbortResponse(states=await self._open_or_abort(request.plans, caller, abort=True))

    @allow("lobby")
    async def check_tables(self, request: pb.CheckTablesRequest, caller: Caller) -> pb.CheckTablesResponse:
        check_batch("table_ids", request.table_ids, 1000)
        ended = await self._store.have_ended([checked_id("table_ids", table) for table in request.table_ids])
        leavers = await self._store.leavers([table for table, has_ended in ended.items() if not has_ended])
        if leavers:  # leaving may have voided a table since it was looked at, and that may be a dodge
            ended |= await self._store.have_ended({table for table, _ in leavers})
        over = [table for table, has_ended in ended.items() if has_ended]
        return pb.CheckTablesResponse(
            ended_table_ids=over,
            dodged=[seat for stored in await self._store.voided_early(over) for seat in _dodged(stored)],
            left=[SeatLeft(table_id=table, player_id=player) for table, player in leavers if player],
            unknown_table_ids=[table for table in request.table_ids if table not in ended],
        )

    @allow("table")
    async def find_link(self, request: pb.FindLinkRequest, caller: Caller) -> pb.FindLinkResponse:
        return pb.FindLinkResponse(web_port=self._runtime.web_port)

    @allow(*STAFF)
    async def inspect_table(self, request: pb.InspectTableRequest, caller: Caller) -> pb.InspectTableResponse:
        if owner := await self._forwarding.owner_of(request.table_id, caller):
            return await self._forwarding.unary(
                owner, "InspectTable", request, pb.InspectTableResponse, caller
            )
        runner, looking = await self._registry.find(request.table_id, caller), Subscriber(None)
        runner.describe(looking)
        update = pb.PlayResponse.FromString(await anext(looking)).update
        return pb.InspectTableResponse(update=update, fault=runner.state.fault)

    @allow(*STAFF)
    async def list_live_tables(
        self, request: pb.ListLiveTablesRequest, caller: Caller
    ) -> pb.ListLiveTablesResponse:
        size, (after,) = page_size(request.page_size), place_in(request.page_token, "")
        rows, token = page_of(await self._store.live_page(after, size + 1), size, lambda row: [row.id])
        tables = [pb.LiveTable(table_id=row.id, game=row.game, opened_ms=row.opened_at) for row in rows]
        return pb.ListLiveTablesResponse(tables=tables, next_page_token=token)

    @allow(Role.OPERATOR)
    async def void(self, request: pb.VoidRequest, caller: Caller) -> pb.VoidResponse:
        void = {"by": f"operator:{caller.id}", "why": checked_why(request.why)}
        if request.why == NOT_READY:
            raise invalid("why", f"`{NOT_READY}` is the house's own reason. Give another.")
        if owner := await self._forwarding.owner_of(request.table_id, caller):
            return await self._forwarding.unary(owner, "Void", request, pb.VoidResponse, caller)
        runner = await self._registry.find(request.table_id, caller)
        is_new = not runner.log.is_over
        if is_new:
            # A match whose end could not be sealed is still decided, and its log allows nothing else.
            is_decided = runner.log.match and runner.log.match.outcome()
            runner.append(Act(kinds.END) if is_decided else Act(kinds.VOID, data=void))
        await runner.committed()
        data = runner.log.last.data
        if not (runner.state.seal and isinstance(data, dict) and void.items() <= data.items()):
            raise errors.already_over()
        if is_new:
            async with self._runtime.db.write() as connection:
                await record_change(connection, caller.id, "void", request.table_id, request.why)
        return pb.VoidResponse(ending=runner.ending())

    @allow(Role.AUDITOR, Role.OPERATOR, "wallet", "jackpot", "table")
    async def get_last_period(
        self, request: pb.GetLastPeriodRequest, caller: Caller
    ) -> pb.GetLastPeriodResponse:
        return pb.GetLastPeriodResponse(number=await last_whole_period(self._runtime.db))

    @allow(Role.AUDITOR, Role.OPERATOR)
    async def export_logs(
        self, request: pb.ExportLogsRequest, caller: Caller
    ) -> AsyncGenerator[pb.ExportLogsResponse, None]:
        await check_unpruned(self._runtime.db, request.period.number)
        async with aclosing(self._exporter.chunks(request.period, caller)) as chunks:
            async for chunk in chunks:
                yield pb.ExportLogsResponse(chunk=chunk)

    @allow(Role.OPERATOR)
    async def get_retention(self, request: pb.GetRetentionRequest, caller: Caller) -> pb.GetRetentionResponse:
        return pb.GetRetentionResponse(retention=await self._pruner.retention())

    @allow(Role.OPERATOR)
    async def prune_logs(self, request: pb.PruneLogsRequest, caller: Caller) -> pb.PruneLogsResponse:
        if request.through_period < 1:
            raise invalid("through_period", "Periods count from 1.")
        await self._pruner.order(request.through_period, caller.id, checked_why(request.why))
        return pb.PruneLogsResponse(retention=await self._pruner.retention())

    async def _open_or_abort(
        self, plans: Sequence[pb.TablePlan], caller: Caller, *, abort: bool
    ) -> list[State]:
        """Each plan goes to its shard's owner. One owner that is down leaves only its own plans unanswered."""
        check_batch("plans", plans, 100)
        for plan in plans:
            _check_loggable(plan)
        owners = await asyncio.gather(
            *(self._forwarding.owner_of(plan.table_id, caller) for plan in plans), return_exceptions=True
        )
        by_owner = defaultdict(list)
        for plan, owner in zip(plans, owners, strict=True):
            if not isinstance(owner, BaseException):
                by_owner[owner].append(plan)
        states: dict[str, State] = {}
        for answered in await asyncio.gather(
            *(self._ask(*group, caller, abort=abort) for group in by_owner.items())
        ):
            states |= answered
        return [states.get(plan.table_id, pb.OPEN_STATE_UNSPECIFIED) for plan in plans]

    async def _ask(
        self, owner: str | None, plans: list[pb.TablePlan], caller: Caller, *, abort: bool
    ) -> dict[str, State]:
        states: Sequence[State]
        try:
            if owner is None:
                states = await self._registry.open_or_abort(plans, abort=abort)
            elif abort:
                aborting = pb.AbortRequest(plans=plans)
                states = (
                    await self._forwarding.unary(owner, "Abort", aborting, pb.AbortResponse, caller)
                ).states
            else:
                opening = pb.OpenRequest(plans=plans)
                states = (
                    await self._forwarding.unary(owner, "Open", opening, pb.OpenResponse, caller)
                ).states
        except TapeteError:
            return {}
        return {plan.table_id: state for plan, state in zip(plans, states, strict=True)}


def _dodged(stored: StoredLog) -> list[SeatLeft]:
    recovered = recover(stored)
    if recovered is None or recovered[1].fault or not recovered[0].is_over:
        return []
    return [
        SeatLeft(table_id=stored.table, player_id=player) for player in dodgers(match_ended(recovered[0]))
    ]


def _check_loggable(plan: pb.TablePlan) -> None:
    """The rules may refuse a plan, and it is then aborted. But even an abort must be fit to store."""
    checked_id("table_id", plan.table_id)
    checked_id("game", plan.game)
    try:
        opening_of(plan, "")
    except ValueError:
        raise invalid("plans", f"The plan of table {plan.table_id} has a negative number in it.") from None
