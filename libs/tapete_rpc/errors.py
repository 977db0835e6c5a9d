"""A refused call, and its forms on the wire: a gRPC status with `google.rpc.ErrorInfo`, or the socket's `CallEnd`."""

from collections.abc import Mapping
from typing import cast

import grpc
from google.protobuf.message import DecodeError
from google.rpc import error_details_pb2, status_pb2
from grpc import StatusCode
from grpc_status import rpc_status

from tapete.v1.socket_pb2 import CallEnd

DOMAIN = "tapete"

_CODES = {code.value[0]: code for code in StatusCode}
_PASSING = frozenset({StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED, StatusCode.CANCELLED})
_BROKEN = frozenset({StatusCode.INTERNAL, StatusCode.UNKNOWN})
"""gRPC often reports a gateway's 502 or 503 on a stream as UNKNOWN."""


class TapeteError(Exception):
    """`reason` is stable, and `sentence` is for people. With `retry_after`, in seconds, the call may work later."""

    def __init__(
        self,
        code: StatusCode,
        reason: str,
        sentence: str,
        *,
        retry_after: float | None = None,
        metadata: Mapping[str, object] | None = None,
    ) -> None:
        super().__init__(sentence)
        self.code = code
        self.reason = reason
        self.sentence = sentence
        self.retry_after = retry_after
        self.metadata = {key: str(value) for key, value in (metadata or {}).items()}

    @property
    def is_passing(self) -> bool:
        """Whether the same call is worth making again."""
        is_broken_stream = self.code in _BROKEN and self.is_from_grpc
        return self.code in _PASSING or self.retry_after is not None or is_broken_stream

    @property
    def is_from_grpc(self) -> bool:
        """Whether the connection failed, and no Tapete service had a say."""
        return self.reason == self.code.name

    def status(self) -> status_pb2.Status:
        status = status_pb2.Status(code=self.code.value[0], message=self.sentence)
        status.details.add().Pack(
            error_details_pb2.ErrorInfo(reason=self.reason, domain=DOMAIN, metadata=self.metadata)
        )
        if self.retry_after is not None:
            retry = error_details_pb2.RetryInfo()
            retry.retry_delay.FromMilliseconds(round(self.retry_after * 1000))
            status.details.add().Pack(retry)
        return status

    def call_end(self) -> CallEnd:
        return CallEnd(
            code=self.code.value[0],
            reason=self.reason,
            sentence=self.sentence,
            metadata=self.metadata,
            retry_after_ms=None if self.retry_after is None else round(self.retry_after * 1000),
        )

    @classmethod
    def of_call_end(cls, end: CallEnd) -> "TapeteError":
        retry_after = end.retry_after_ms / 1000 if end.HasField("retry_after_ms") else None
        code = _CODES.get(end.code, StatusCode.UNKNOWN)
        return cls(code, end.reason, end.sentence, retry_after=retry_after, metadata=end.metadata)

    @classmethod
    def of(cls, failure: grpc.aio.AioRpcError) -> "TapeteError":
        """One that gRPC itself raised has its status code's name as its reason."""
        error = cls(failure.code(), failure.code().name, failure.details() or failure.code().name)
        try:
            status = rpc_status.from_call(cast("grpc.Call", failure))
        except (DecodeError, ValueError):  # the details are unreadable, or contradict the call's own status
            return error
        info, retry = error_details_pb2.ErrorInfo(), error_details_pb2.RetryInfo()
        for detail in status.details if status else ():
            if detail.Unpack(info):
                error.reason, error.metadata = info.reason, dict(info.metadata)
            elif detail.Unpack(retry):
                error.retry_after = retry.retry_delay.ToMilliseconds() / 1000
        return error


def invalid(field: str, sentence: str) -> TapeteError:
    return TapeteError(StatusCode.INVALID_ARGUMENT, "INVALID_FIELD", sentence, metadata={"field": field})


def unavailable(reason: str, sentence: str, retry_after: float = 0.1) -> TapeteError:
    return TapeteError(StatusCode.UNAVAILABLE, reason, sentence, retry_after=retry_after)


def overloaded(what: str, retry_after: float = 1.0) -> TapeteError:
    sentence = f"The server has too many {what} just now. Try again shortly."
    return TapeteError(StatusCode.RESOURCE_EXHAUSTED, "OVERLOADED", sentence, retry_after=retry_after)


def of_transport(code: StatusCode, sentence: str) -> TapeteError:
    """One in which no method had a say. As with gRPC's own, its reason is its code's name."""
    return TapeteError(code, code.name, sentence)
