"""Serving an API class over gRPC, with access, limits, errors and metrics around every method."""

import asyncio
import re
import time
from collections import Counter as Tally
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from typing import Any, NoReturn

import grpc
import structlog
from google.protobuf import message_factory
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from grpc import StatusCode
from prometheus_client import Counter, Histogram

from tapete_rpc.errors import DETAILS_KEY, TapeteError, unavailable
from tapete_runtime.access import Caller
from tapete_runtime.rates import RateLimit, past_limit
from tapete_runtime.settings import Limits
from tapete_runtime.tokens import Role, Tokens

Context = grpc.aio.ServicerContext[Any, Any]

_log = structlog.get_logger()
_CALLS = Counter("tapete_calls", "Calls that have ended.", ["method", "code"])
_SECONDS = Histogram("tapete_call_seconds", "How long unary calls take.", ["method"])


class Gate:
    """What all methods of a server share."""

    def __init__(self, tokens: Tokens, limits: Limits) -> None:
        self._tokens = tokens
        self._limits = limits
        self._calls = RateLimit(limits.calls_per_second, 2 * limits.calls_per_second)
        self._streams: Tally[str] = Tally()
        self._running: set[asyncio.Future[Any]] = set()

    def handler(self, service: ServiceDescriptor, api: object) -> grpc.GenericRpcHandler:
        """`api` has a method in snake case for each RPC. A streaming one yields messages, or their bytes."""
        methods = {method.name: self._method(method, api) for method in service.methods}
        return grpc.method_handlers_generic_handler(service.full_name, methods)

    async def finish(self) -> None:
        """Wait for the unary calls whose callers have gone."""
        if self._running:
            await asyncio.wait(self._running, timeout=5)

    def _method(self, method: MethodDescriptor, api: object) -> "grpc.RpcMethodHandler[Any, Any]":
        body: Any = getattr(api, re.sub(r"(?<=.)([A-Z])", r"_\1", method.name).lower(), None)
        roles: frozenset[Role] | None = getattr(body, "roles", frozenset())
        read = _reader(message_factory.GetMessageClass(method.input_type))
        seconds, succeeded = _SECONDS.labels(method.name), _CALLS.labels(method.name, "OK")

        async def unary(raw: bytes, context: Context) -> Any:
            began = time.perf_counter()
            try:
                caller = self._admit(roles, context)
                response = await self._to_its_end(body(read(raw), caller))
            except Exception as error:
                await _abort(context, method.name, error)
            seconds.observe(time.perf_counter() - began)
            succeeded.inc()
            return response

        async def streaming(raw: Any, context: Context) -> None:
            try:
                caller = self._admit(roles, context)
                requests = _read_each(read, context) if method.client_streaming else read(raw)
                await self._stream(body(requests, caller), caller, context)
            except Exception as error:
                await _abort(context, method.name, error)
            succeeded.inc()

        if not method.server_streaming:
            return grpc.unary_unary_rpc_method_handler(unary, response_serializer=_write)
        kind = (
            grpc.stream_stream_rpc_method_handler
            if method.client_streaming
            else grpc.unary_stream_rpc_method_handler
        )
        return kind(streaming, response_serializer=_write)

    def _admit(self, roles: frozenset[Role] | None, context: Context) -> Caller:
        headers: dict[str, Any] = dict(tuple(context.invocation_metadata() or ()))
        if roles is None:
            return Caller(None, "", headers, context.peer)
        role, subject, _ = self._tokens.check(headers.get("authorization", ""))
        if role not in roles:
            sentence = f"This method is not open to the role {role}."
            raise TapeteError(StatusCode.PERMISSION_DENIED, "WRONG_ROLE", sentence)
        if role is Role.PLAYER and (wait := self._calls.wait_for(subject)):
            raise past_limit("calls_per_second", self._limits.calls_per_second, wait)
        return Caller(role, subject, headers, context.peer)

    def _to_its_end(self, work: Any) -> asyncio.Future[Any]:
        """gRPC cancels a handler whose client has gone, which must not stop a change half way."""
        task = asyncio.ensure_future(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return asyncio.shield(task)

    def _ended(self, task: asyncio.Future[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled():
            task.exception()  # marks it as seen, in case its caller has gone

    async def _stream(self, responses: AsyncGenerator[Any, None], caller: Caller, context: Context) -> None:
        if caller.role is Role.PLAYER and self._streams[caller.id] >= self._limits.streams_per_player:
            raise past_limit("streams_per_player", self._limits.streams_per_player, 1)
        self._streams[caller.id] += 1
        try:
            async with aclosing(responses):
                async for response in responses:
                    try:
                        await context.write(response)
                    except grpc.aio.BaseError:
                        return  # the client has gone
        finally:
            self._streams[caller.id] -= 1
            if not self._streams[caller.id]:
                del self._streams[caller.id]


def _reader(kind: type[Message]) -> Callable[[bytes], Message]:
    def read(raw: bytes) -> Message:
        try:
            return kind.FromString(raw)
        except DecodeError:
            sentence = f"The request is not a {kind.DESCRIPTOR.full_name}."
            raise TapeteError(StatusCode.INVALID_ARGUMENT, "UNREADABLE_REQUEST", sentence) from None

    return read


async def _read_each(read: Callable[[bytes], Message], context: Context) -> AsyncGenerator[Message, None]:
    while (raw := await context.read()) is not grpc.aio.EOF:
        yield read(raw)


def _write(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()


async def _abort(context: Context, method: str, error: Exception) -> NoReturn:
    if isinstance(error, grpc.aio.AioRpcError) and TapeteError.of(error).is_passing:
        error = unavailable(
            "SERVICE_UNAVAILABLE", "Another service cannot be reached just now. Try again.", 0.25
        )
    if not isinstance(error, TapeteError):
        _log.error("a call failed", method=method, exc_info=error)
        error = TapeteError(StatusCode.INTERNAL, "SERVER_FAULT", "The server failed. Its log says why.")
    _CALLS.labels(method, error.code.name).inc()
    await context.abort(error.code, error.sentence, ((DETAILS_KEY, error.status().SerializeToString()),))
