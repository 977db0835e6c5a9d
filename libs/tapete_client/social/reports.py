"""`client.reports`."""

from collections.abc import AsyncGenerator

from tapete.v1 import reports_pb2 as pb
from tapete.v1.reports_pb2_grpc import ReportServiceStub
from tapete_client.connection import Connection


class Reports:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = ReportServiceStub(connection.channel("lobby"))

    async def file(
        self, player_id: str, reason: pb.ReportReason.ValueType, *, table_id: str = "", comment: str = ""
    ) -> str:
        """Report a player whom you have met. The server attaches the table's chat. Gives the report's id."""
        request = pb.ReportPlayerRequest(
            player_id=player_id, reason=reason, table_id=table_id, comment=comment
        )
        return (await self._connection.call(self.stub.ReportPlayer, request)).report_id

    async def all(
        self,
        state: pb.ReportState.ValueType = pb.REPORT_STATE_UNSPECIFIED,
        player_id: str = "",
        reporter_id: str = "",
    ) -> AsyncGenerator[pb.Report, None]:
        """For operators, oldest first: all of them, or those in one state, or those of or by one player."""
        request = pb.ListReportsRequest(state=state, player_id=player_id, reporter_id=reporter_id)
        async for page in self._connection.pages(self.stub.ListReports, request):
            for report in page.reports:
                yield report

    async def get(self, report_id: str) -> pb.GetReportResponse:
        """For operators: a report, and the chat that it quotes."""
        return await self._connection.call(self.stub.GetReport, pb.GetReportRequest(report_id=report_id))

    async def close(self, report_id: str, why: str) -> None:
        """For operators."""
        request = pb.CloseReportRequest(report_id=report_id, why=why)
        await self._connection.call(self.stub.CloseReport, request)
