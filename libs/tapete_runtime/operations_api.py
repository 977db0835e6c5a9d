"""OperationsService, for the services of this process."""

from collections.abc import Callable, Mapping

import sqlalchemy as sa

from tapete.v1 import operations_pb2 as pb
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.operator_changes import place_of, record_change, shown_change
from tapete_runtime.db.schema import changes, outbox
from tapete_runtime.export.outstanding import outstanding
from tapete_runtime.export.periods import period_numbered
from tapete_runtime.export.segments import segments_after
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import check_batch, check_filter, checked_why, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime


class OperationsApi:
    def __init__(self, runtimes: Mapping[str, ServiceRuntime], problem_of: Callable[[str], str]) -> None:
        self._runtimes = runtimes
        self._problem_of = problem_of

    @allow(*STAFF)
    async def list_parked_events(
        self, request: pb.ListParkedEventsRequest, caller: Caller
    ) -> pb.ListParkedEventsResponse:
        size, (after,) = page_size(request.page_size), place_in(request.page_token, "")
        parked = (
            sa.select(outbox)
            .where(outbox.c.parked, outbox.c.id > after)
            .order_by(outbox.c.id)
            .limit(size + 1)
        )
        async with self._runtime(request.service).db.read() as connection:
            rows, token = page_of(await connection.rows(parked), size, lambda row: [row.id])
        events = [
            pb.ParkedEvent(id=row.id, consumer=row.consumer, created_ms=row.created_at, error=row.error)
            for row in rows
        ]
        return pb.ListParkedEventsResponse(events=events, next_page_token=token)

    @allow(Role.OPERATOR)
    async def retry_parked_events(
        self, request: pb.RetryParkedEventsRequest, caller: Caller
    ) -> pb.RetryParkedEventsResponse:
        runtime, why = self._runtime(request.service), checked_why(request.why)
        check_batch("ids", request.ids, 1000)
        if not all(event.isprintable() for event in request.ids):
            raise invalid("ids", "An event's id is one line of text.")
        chosen = outbox.c.id.in_(list(request.ids)) if request.ids else sa.true()
        unpark = (
            outbox.update().where(outbox.c.parked, chosen).values(parked=False, failures=0, sends=0, due_at=0)
        )
        async with runtime.db.write() as connection:
            if retried := await connection.run(unpark):
                await record_change(
                    connection, caller.id, "retry events", " ".join(request.ids) or "all", why
                )
        runtime.outbox.wake()
        return pb.RetryParkedEventsResponse(retried=retried)

    @allow(Role.OPERATOR, Role.AUDITOR)
    async def list_changes(self, request: pb.ListChangesRequest, caller: Caller) -> pb.ListChangesResponse:
        size, (before,) = page_size(request.page_size), place_in(request.page_token, 2**62)
        older = (
            sa.select(changes)
            .where(changes.c.number < before)
            .order_by(changes.c.number.desc())
            .limit(size + 1)
        )
        async with self._runtime(request.service).db.read() as connection:
            rows, token = page_of(await connection.rows(older), size, lambda row: [row.number])
        listed = [shown_change(row, request.service) for row in rows]
        return pb.ListChangesResponse(changes=listed, next_page_token=token)

    @allow("lobby")
    async def find_changes(self, request: pb.FindChangesRequest, caller: Caller) -> pb.FindChangesResponse:
        runtime, request.page_size = self._runtime(request.service), page_size(request.page_size)
        check_filter(request.filter)
        async with runtime.db.read() as connection:
            found = [each for source in runtime.change_sources for each in await source(connection, request)]
        return pb.FindChangesResponse(
            changes=sorted(found, key=place_of, reverse=True)[: request.page_size + 1]
        )

    @allow(*STAFF)
    async def get_health(self, request: pb.GetHealthRequest, caller: Caller) -> pb.GetHealthResponse:
        return pb.GetHealthResponse(problem=self._problem_of(self._runtime(request.service).db.service))

    @allow(*STAFF, "lobby")
    async def list_settings(self, request: pb.ListSettingsRequest, caller: Caller) -> pb.ListSettingsResponse:
        live = self._runtime(request.service).live_settings
        return pb.ListSettingsResponse(settings=await live.listed() if live else [])

    @allow(Role.OPERATOR)
    async def change_setting(
        self, request: pb.ChangeSettingRequest, caller: Caller
    ) -> pb.ChangeSettingResponse:
        runtime, why = self._runtime(request.service), checked_why(request.why)
        if runtime.live_settings is None:
            raise invalid(
                "service", "Only the lobby and the wallet have settings that change without a restart."
            )
        await runtime.upgrade.require("settings that change without a restart")
        value = request.value if request.HasField("value") else None
        return pb.ChangeSettingResponse(
            setting=await runtime.live_settings.change(request.name, value, caller.id, why)
        )

    @allow(Role.OPERATOR, Role.AUDITOR)
    async def get_upgrade(self, request: pb.GetUpgradeRequest, caller: Caller) -> pb.GetUpgradeResponse:
        upgrade = self._runtime(request.service).upgrade
        await upgrade.refresh()
        return pb.GetUpgradeResponse(
            finished=upgrade.finished_at is not None, old_replicas=await upgrade.has_old_replicas()
        )

    @allow(Role.OPERATOR)
    async def finish_upgrade(
        self, request: pb.FinishUpgradeRequest, caller: Caller
    ) -> pb.FinishUpgradeResponse:
        upgrade = self._runtime(request.service).upgrade
        return pb.FinishUpgradeResponse(changed=await upgrade.finish(caller.id, checked_why(request.why)))

    @allow(Role.OPERATOR, Role.AUDITOR, "jackpot", "table")
    async def get_period(self, request: pb.GetPeriodRequest, caller: Caller) -> pb.GetPeriodResponse:
        async with self._runtime(request.service).db.read() as connection:
            period = await period_numbered(connection, request.number)
        if period is None:
            return pb.GetPeriodResponse()
        return pb.GetPeriodResponse(
            whole=bool(period.digest),
            carry_since_ms=period.passed_on,
            digest=period.digest,
            position=period.position,
        )

    @allow(Role.OPERATOR, Role.AUDITOR, "table")
    async def list_segments(self, request: pb.ListSegmentsRequest, caller: Caller) -> pb.ListSegmentsResponse:
        return await segments_after(self._runtime(request.service), request.after_position)

    @allow(Role.OPERATOR, Role.AUDITOR, "table")
    async def get_outstanding(
        self, request: pb.GetOutstandingRequest, caller: Caller
    ) -> pb.GetOutstandingResponse:
        return await outstanding(self._runtime(request.service), request.after_period)

    def _runtime(self, service: str) -> ServiceRuntime:
        if service not in self._runtimes:
            raise invalid("service", f"This address serves {', '.join(self._runtimes)}.")
        return self._runtimes[service]
