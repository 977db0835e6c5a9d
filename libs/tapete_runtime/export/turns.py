"""Asking the other services whether it is a part's turn to be cut, and what it must carry in.

The audit rests on the order of the cuts: ledger, jackpots, tables, and only then the next period's ledger. A cut is
for good, so the caller's word is not taken for it.
"""

from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message
from grpc import StatusCode

from tapete.v1 import jackpot_pb2, operations_pb2, table_pb2, wallet_pb2
from tapete.v1.exports_pb2 import ExportPeriod
from tapete.v1.jackpot_pb2_grpc import JackpotServiceStub
from tapete.v1.operations_pb2_grpc import OperationsServiceStub
from tapete.v1.table_pb2_grpc import TableServiceStub
from tapete.v1.wallet_pb2_grpc import WalletServiceStub
from tapete_log.export_format import Part
from tapete_rpc.addresses import routed
from tapete_rpc.channels import bearer
from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.auth.keys import SERVICE_OF
from tapete_runtime.auth.tokens import Role
from tapete_runtime.export.periods import not_next
from tapete_runtime.service import ServiceRuntime

Response = TypeVar("Response")

_PART_BEFORE: dict[Part, Part] = {"jackpots": "ledger", "tables": "jackpots"}
_ASKING_SECONDS = 3
_SEARCHING_SECONDS = 8
_READING_SECONDS = 600


class Turns:
    def __init__(self, runtime: ServiceRuntime) -> None:
        self._runtime = runtime

    async def carry_since(self, part: Part, asked: ExportPeriod) -> int:
        """What the part before passes on, or 0 for the first part. Raises if it is not this part's turn."""
        if part == "ledger":
            await self._check_last_period_is_whole(asked.number)
            return 0
        before = _PART_BEFORE[part]
        if not self.is_deployed(before):
            return asked.carry_since_ms
        service = SERVICE_OF[before]
        try:
            stub = self._operations(service)
            request = operations_pb2.GetPeriodRequest(service=service, number=asked.number)
            metadata = self._metadata(service, request)
            found = await stub.GetPeriod(request, metadata=metadata, timeout=_ASKING_SECONDS)
        except grpc.aio.AioRpcError as failure:
            if failure.code() is not StatusCode.UNIMPLEMENTED:
                raise _unanswered(service, failure) from None
        else:
            if not (found.whole and (found.carry_since_ms or self._runtime.tokens.keys.shares_a_secret)):
                sentence = f"Take the {before} of period {asked.number} to its end before the {part}."
                raise TapeteError(StatusCode.FAILED_PRECONDITION, "PART_NOT_NEXT", sentence)
            if found.carry_since_ms:
                return int(found.carry_since_ms)
        return await self._read_through(before, asked)

    async def outstanding(self, service: str, after_period: int) -> operations_pb2.GetOutstandingResponse:
        request = operations_pb2.GetOutstandingRequest(service=service, after_period=after_period)
        return await self._ask(self._operations(service).GetOutstanding, request)

    def is_deployed(self, part: Part) -> bool:
        return SERVICE_OF[part] in self._runtime.deployed

    async def period(self, part: Part, number: int) -> operations_pb2.GetPeriodResponse:
        request = operations_pb2.GetPeriodRequest(service=SERVICE_OF[part], number=number)
        return await self._ask(self._operations(request.service).GetPeriod, request)

    async def segments(self, part: Part, after: int) -> operations_pb2.ListSegmentsResponse:
        request = operations_pb2.ListSegmentsRequest(service=SERVICE_OF[part], after_position=after)
        return await self._ask(self._operations(request.service).ListSegments, request)

    async def _ask(self, method: "grpc.aio.UnaryUnaryMultiCallable[Any, Response]", request: Any) -> Response:
        try:
            metadata = self._metadata(request.service, request)
            return await method(request, metadata=metadata, timeout=_SEARCHING_SECONDS)
        except grpc.aio.AioRpcError as failure:
            raise _unanswered(request.service, failure) from None

    def _operations(self, service: str) -> OperationsServiceStub:
        return OperationsServiceStub(self._channel(service))

    async def _read_through(self, part: Part, asked: ExportPeriod) -> int:
        """A replica of 0.1.0 tells what a part passes on only at the part's end. This cuts it, if need be."""
        period = ExportPeriod(number=asked.number, carry_since_ms=await self.carry_since(part, asked))
        service, passed_on = SERVICE_OF[part], 0
        options: dict[str, Any] = {"metadata": self._as_auditor(service), "timeout": _READING_SECONDS}
        channel = self._channel(service)
        call: Any = (
            WalletServiceStub(channel).ExportLedger(wallet_pb2.ExportLedgerRequest(period=period), **options)
            if part == "ledger"
            else JackpotServiceStub(channel).ExportJournal(
                jackpot_pb2.ExportJournalRequest(period=period), **options
            )
        )
        try:
            async for response in call:
                passed_on = response.chunk.carry_since_ms
        except grpc.aio.AioRpcError as failure:
            raise _unanswered(service, failure) from None
        finally:
            call.cancel()
        return passed_on

    async def _check_last_period_is_whole(self, number: int) -> None:
        if number == 1 or "table" not in self._runtime.deployed:
            return
        request = table_pb2.GetLastPeriodRequest()
        try:
            last = await TableServiceStub(self._channel("table")).GetLastPeriod(
                request, metadata=self._metadata("table", request), timeout=_ASKING_SECONDS
            )
        except grpc.aio.AioRpcError as failure:
            raise _unanswered("table", failure) from None
        if last.number < number - 1:
            raise not_next(number, last.number)

    def _channel(self, service: str) -> grpc.aio.Channel:
        return self._runtime.service_client.channel(service)

    def _metadata(self, service: str, request: Message) -> Any:
        """The second header is for a gateway."""
        if self._runtime.upgrade.finished_at is None and self._runtime.tokens.keys.shares_a_secret:
            return self._as_auditor(service)
        return (*self._runtime.service_client.metadata(request), *routed(service))

    def _as_auditor(self, service: str) -> Any:
        """Release 0.1.0 opens these calls to no service."""
        token = self._runtime.tokens.issue(
            Role.AUDITOR, f"{self._runtime.db.service} service", _READING_SECONDS
        )
        return (*bearer(token), *routed(service))


def _unanswered(service: str, failure: grpc.aio.AioRpcError) -> TapeteError:
    error = TapeteError.of(failure)
    if not (error.is_from_grpc or error.code is StatusCode.UNAUTHENTICATED):
        return error
    sentence = f"The {service} service does not answer at its `{service}_address`."
    return unavailable("SERVICE_UNAVAILABLE", sentence, 0.25)
