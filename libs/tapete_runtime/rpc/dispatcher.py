"""Access, limits, errors and metrics around every method, whichever protocol it is called by."""

import asyncio
import re
import time
from collections import Counter as Tally
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import grpc
import structlog
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from grpc import StatusCode
from prometheus_client import Counter, Histogram

from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.auth.tokens import Role, Tokens
from tapete_runtime.config.settings import Limits
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.rate_limit import RateLimit, past_limit

_log = structlog.get_logger()
_CALLS = Counter("tapete_calls", "Calls that have ended.", ["method", "code"])
_SECONDS = Histogram("tapete_call_seconds", "How long unary calls take.", ["method"])


class Method:
    """An RPC, and the API's method for it, whose name is in snake case. A stream yields messages, or their bytes."""

    def __init__(self, descriptor: MethodDescriptor, api: object) -> None:
        self.descriptor = descriptor
        self.body: Any = getattr(api, re.sub(r"(?<=.)([A-Z])", r"_\1", descriptor.name).lower(), None)
        self.roles: frozenset[Role] | None = getattr(self.body, "roles", frozenset())
        self.request: type[Message] = message_factory.GetMessageClass(descriptor.input_type)
        self.response: type[Message] = message_factory.GetMessageClass(descriptor.output_type)
        self.seconds = _SECONDS.labels(descriptor.name)
        self.succeeded = _CALLS.labels(descriptor.name, "OK")

    def read(self, raw: bytes) -> Message:
        try:
            return self.request.FromString(raw)
        except DecodeError:
            raise self.unreadable() from None

    def unreadable(self) -> TapeteError:
        sentence = f"The request is not a {self.request.DESCRIPTOR.full_name}."
        return TapeteError(StatusCode.INVALID_ARGUMENT, "UNREADABLE_REQUEST", sentence)

    def failed(self, error: Exception) -> TapeteError:
        """Counts a failure, and gives what the caller may be told of it."""
        if isinstance(error, grpc.aio.AioRpcError) and TapeteError.of(error).is_passing:
            error = unavailable(
                "SERVICE_UNAVAILABLE", "Another service cannot be reached just now. Try again.", 0.25
            )
        if not isinstance(error, TapeteError):
            _log.error("a call failed", method=self.descriptor.name, exc_info=error)
            error = TapeteError(StatusCode.INTERNAL, "SERVER_FAULT", "The server failed. Its log says why.")
        _CALLS.labels(self.descriptor.name, error.code.name).inc()
        return error


def methods_of(service: ServiceDescriptor, api: object) -> list[Method]:
    return [Method(descriptor, api) for descriptor in service.methods]


def wire_form(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


class Dispatcher:
    """What all methods of a process share, on both its ports."""

    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        self._tokens = tokens
        self._limits = limits
        self._calls = RateLimit(limits.calls_per_second, 2 * limits.calls_per_second)
        self._streams: Tally[str] = Tally()
        self._running: set[asyncio.Future[Any]] = set()

    def admit(self, method: Method, headers: Mapping[str, Any], peer: Callable[[], str]) -> Caller:
        if method.roles is None:
            return Caller(None, "", headers, peer)
        role, subject, _ = self._tokens.check(headers.get("authorization", ""))
        if role not in method.roles:
            sentence = f"This method is not open to the role {role}."
            raise TapeteError(StatusCode.PERMISSION_DENIED, "WRONG_ROLE", sentence)
        if role is Role.PLAYER and (wait := self._calls.wait_for(subject)):
            raise past_limit("calls_per_second", self._limits.calls_per_second, wait)
        return Caller(role, subject, headers, peer)

    async def answer(self, method: Method, request: Message, caller: Caller) -> Any:
        """A unary call. Its handler is cancelled if the client goes, which must not stop a change half way."""
        began = time.perf_counter()
        task = asyncio.ensure_future(method.body(request, caller))
        self._running.add(task)
        task.add_done_callback(self._ended)
        response = await asyncio.shield(task)
        method.seconds.observe(time.perf_counter() - began)
        method.succeeded.inc()
        return response

    @contextmanager
    def stream(self, method: Method, caller: Caller) -> Iterator[None]:
        """Around a whole stream, so that it costs a message nothing."""
        if caller.role is Role.PLAYER and self._streams[caller.id] >= self._limits.streams_per_player:
            raise past_limit("streams_per_player", self._limits.streams_per_player, 1)
        self._streams[caller.id] += 1
        try:
            yield
        finally:
            self._streams[caller.id] -= 1
            if not self._streams[caller.id]:
                del self._streams[caller.id]
        method.succeeded.inc()

    async def finish(self) -> None:
        """Wait for the unary calls whose callers have gone."""
        if self._running:
            await asyncio.wait(self._running, timeout=5)

    def _ended(self, task: asyncio.Future[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled():
            task.exception()  # marks it as seen, in case its caller has gone
