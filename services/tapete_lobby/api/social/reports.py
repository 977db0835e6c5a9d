"""ReportService."""

from tapete.v1 import reports_pb2 as pb
from tapete_lobby.accounts.typed_text import checked_message
from tapete_lobby.reports import review
from tapete_lobby.reports.filing import file_report
from tapete_lobby.storage.allowances import Limit
from tapete_lobby.storage.scopes import of_player
from tapete_lobby.storage.store import LobbyStore
from tapete_rpc.errors import invalid
from tapete_runtime.auth.tokens import Role
from tapete_runtime.rpc.access import STAFF, Caller, allow
from tapete_runtime.rpc.fields import checked_id, checked_why, page_of, page_size, place_in
from tapete_runtime.service import ServiceRuntime

LONGEST_COMMENT = 500


class ReportApi:
    def __init__(self, runtime: ServiceRuntime, store: LobbyStore) -> None:
        self._store = store
        self._upgrade = runtime.upgrade
        self._limit = Limit("reports_per_day", runtime.settings.limits.reports_per_day, 86_400_000)

    @allow(Role.PLAYER)
    async def report_player(self, request: pb.ReportPlayerRequest, caller: Caller) -> pb.ReportPlayerResponse:
        if checked_id("player_id", request.player_id) == caller.id:
            raise invalid("player_id", "You cannot report yourself.")
        if not request.reason or request.reason not in pb.ReportReason.values():
            raise invalid("reason", "Say whether the report is of cheating or of abuse.")
        if request.table_id:
            checked_id("table_id", request.table_id)
        request.comment = checked_message("comment", "A comment", request.comment, LONGEST_COMMENT)
        await self._upgrade.require("reports")
        report_id = await self._store.transact(
            [of_player(caller.id)], lambda uow: file_report(uow, caller.id, request, self._limit)
        )
        return pb.ReportPlayerResponse(report_id=report_id)

    @allow(*STAFF)
    async def list_reports(self, request: pb.ListReportsRequest, caller: Caller) -> pb.ListReportsResponse:
        if request.state not in pb.ReportState.values():
            raise invalid("state", "A report is open or closed.")
        player = request.player_id and checked_id("player_id", request.player_id)
        reporter = request.reporter_id and checked_id("reporter_id", request.reporter_id)
        size, after = page_size(request.page_size), place_in(request.page_token, 0, "")
        async with self._store.read() as uow:
            found = await review.listed(
                uow.connection, after, size + 1, state=request.state, player=player, reporter=reporter
            )
        page, token = page_of(found, size, lambda report: [report.created_ms, report.id])
        return pb.ListReportsResponse(reports=page, next_page_token=token)

    @allow(*STAFF)
    async def get_report(self, request: pb.GetReportRequest, caller: Caller) -> pb.GetReportResponse:
        async with self._store.read() as uow:
            return await review.with_chat(uow.connection, checked_id("report_id", request.report_id))

    @allow(*STAFF)
    async def close_report(self, request: pb.CloseReportRequest, caller: Caller) -> pb.CloseReportResponse:
        report_id, why = checked_id("report_id", request.report_id), checked_why(request.why)
        async with self._store.write() as uow:
            await review.close(uow, report_id, caller.id, why)
        return pb.CloseReportResponse()
