"""`client.staff`."""

from collections.abc import AsyncGenerator

from tapete.v1 import staff_pb2 as pb
from tapete.v1.operations_pb2 import ChangeFilter, OperatorChange
from tapete.v1.staff_pb2_grpc import StaffServiceStub
from tapete_client.connection import Connection


class Staff:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.stub = StaffServiceStub(connection.channel("lobby"))

    async def tokens(self) -> AsyncGenerator[pb.StaffToken, None]:
        """The named tokens that have not expired, newest first."""
        async for page in self._connection.pages(self.stub.ListStaffTokens, pb.ListStaffTokensRequest()):
            for token in page.tokens:
                yield token

    async def revoke(self, token_id: str, why: str) -> None:
        await self._connection.call(
            self.stub.RevokeStaffToken, pb.RevokeStaffTokenRequest(id=token_id, why=why)
        )

    async def changes(
        self, text: str = "", *, who: str = "", target: str = "", from_ms: int = 0, before_ms: int = 0
    ) -> AsyncGenerator[OperatorChange, None]:
        """What the staff have changed, newest first. Each argument narrows it."""
        wanted = ChangeFilter(text=text, who=who, target=target, from_ms=from_ms, before_ms=before_ms)
        async for page in self._connection.pages(
            self.stub.SearchChanges, pb.SearchChangesRequest(filter=wanted)
        ):
            for change in page.changes:
                yield change
