"""Serving an API class over gRPC.

Every handler is of a kind that reads its own requests. gRPC would wait for ever for one that never comes.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import aclosing, closing, contextmanager, nullcontext, suppress
from typing import Any, NoReturn, cast

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from grpc import StatusCode
from grpc_status import rpc_status

from tapete_rpc.errors import TapeteError, unavailable
from tapete_runtime.garbage_collection import forget_origin
from tapete_runtime.limits import unused
from tapete_runtime.limits.metering import BYTE, metered
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.addresses import headers_of
from tapete_runtime.rpc.dispatcher import Dispatcher, Method, methods_of, wire_form
from tapete_runtime.rpc.feeds import each_response
from tapete_runtime.rpc.open_streams import Stream, counted
from tapete_runtime.rpc.requests import Requests

Context = grpc.aio.ServicerContext[Any, Any]

_readers: set[asyncio.Task[None]] = set()


def grpc_handler(dispatcher: Dispatcher, service: ServiceDescriptor, api: object) -> grpc.GenericRpcHandler:
    handlers = {method.descriptor.name: _handler(dispatcher, method) for method in methods_of(service, api)}
    return grpc.method_handlers_generic_handler(service.full_name, handlers)


def _handler(dispatcher: Dispatcher, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
    is_two_way = method.descriptor.client_streaming

    async def unary(_: object, context: Context) -> bytes:
        caller = _identify(dispatcher, context)
        try:
            request = method.read(await _admit(dispatcher, method, caller, context))
            response = wire_form(await dispatcher.answer(method, request, caller))
        except Exception as error:
            await _abort(context, method.failed(error))
        caller.charge(len(response) * BYTE)
        return response

    async def serve(caller: Caller, context: Context) -> None:
        first = method.read(await _admit(dispatcher, method, caller, context))
        async with dispatcher.stream(method, first, caller) as stream:
            with _reading(first, method, stream, context) if is_two_way else nullcontext(first) as asked:
                await _write_each(each_response(method.body(asked, caller)), stream, context)

    async def streaming(_: object, context: Context) -> None:
        caller = _identify(dispatcher, context)
        try:
            await metered(serve(caller, context), caller.budget)
        except Exception as error:
            told = method.failed(error)
            # The status waits behind the messages that the client has yet to read, and gRPC keeps them all.
            with nullcontext() if told.reason == "RATE_LIMITED" else counted(caller):
                await _abort(context, told)

    if method.descriptor.server_streaming:
        return grpc.stream_stream_rpc_method_handler(streaming)
    return grpc.stream_unary_rpc_method_handler(unary)


class OtherCalls(grpc.aio.ServerInterceptor):
    """Puts health, reflection and methods that do not exist under the same limits as the API's own."""

    dispatcher: Dispatcher
    """To be set before the server starts."""

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        details: grpc.HandlerCallDetails,
    ) -> Any:
        inner = await continuation(details)
        if inner and details.method.startswith("/tapete."):
            return inner

        async def limited(_: object, context: Context) -> None:
            caller = _identify(self.dispatcher, context)
            with _forgetting_abort():
                try:
                    await metered(self._serve(inner, caller, context), caller.budget)
                except TapeteError as error:
                    await _abort(context, error)
                except DecodeError:
                    await context.abort(StatusCode.INVALID_ARGUMENT, "The request cannot be read.")

        return grpc.stream_stream_rpc_method_handler(limited)

    async def _serve(self, inner: Any, caller: Caller, context: Context) -> None:
        if inner is None:
            await self.dispatcher.admit(None, caller, lambda: _next_request(caller, context))
            await context.abort(StatusCode.UNIMPLEMENTED, "Method not found!")
        first = inner.request_deserializer(await _admit(self.dispatcher, None, caller, context))
        if inner.unary_unary:
            await context.write(wire_form(await inner.unary_unary(first, context)))
            return
        async with self.dispatcher.streams.serving(caller, is_own_match=True) as stream:
            if inner.stream_stream:
                requests = _read_promptly(first, inner.request_deserializer, caller, context)
                await _write_each(inner.stream_stream(requests, context), stream, context)
            else:
                await inner.unary_stream(first, _Serialising(context))


class _Serialising:
    """The context of a handler that writes its own messages."""

    def __init__(self, context: Context) -> None:
        self._context = context

    async def write(self, message: Message) -> None:
        await self._context.write(wire_form(message))


def _identify(dispatcher: Dispatcher, context: Context) -> Caller:
    return dispatcher.identify(headers_of(cast("Any", context.invocation_metadata() or ())), context.peer)


async def _admit(dispatcher: Dispatcher, method: Method | None, caller: Caller, context: Context) -> bytes:
    """Gives the first request."""
    await dispatcher.admit(method, caller, lambda: _next_request(caller, context))
    if (raw := await _next_request(caller, context)) is not None:
        return raw
    if method and method.descriptor.client_streaming:
        return b""  # the method says what is missing
    raise TapeteError(StatusCode.INVALID_ARGUMENT, "UNREADABLE_REQUEST", "The call has no request.")


async def _next_request(caller: Caller, context: Context) -> bytes | None:
    """None if the client has said that it will send no more."""
    try:
        async with asyncio.timeout(unused.UNUSED_SECONDS):
            raw = await context.read()
    except TimeoutError:
        raise unavailable("REQUEST_TOO_LATE", "The call was opened, and its request did not come.") from None
    if not isinstance(raw, bytes):
        return None
    caller.charge(len(raw) * BYTE)
    return raw


@contextmanager
def _reading(first: Message, method: Method, stream: Stream, context: Context) -> Iterator[Requests[Message]]:
    async def read_each() -> None:
        """A client in debt is not read, so its own writes come to wait."""
        with suppress(grpc.aio.BaseError):  # the client has gone
            while (raw := await context.read()) is not grpc.aio.EOF and not requests.is_closed:
                requests.put(raw)
                await requests.taken()

    # The reader ends with the call. To cancel its read would leak native memory: grpc/grpc issue 43360.
    requests, reader = Requests(first, method.read, stream), asyncio.create_task(read_each())
    _readers.add(reader)
    reader.add_done_callback(_readers.discard)
    with closing(requests):
        yield requests


async def _read_promptly(
    first: Message, read: Callable[[bytes], Message], caller: Caller, context: Context
) -> AsyncGenerator[Message, None]:
    """For a stream that has nothing to say unless it is asked."""
    yield first
    while (raw := await _next_request(caller, context)) is not None:
        await caller.pace()
        yield read(raw)


async def _write_each(responses: AsyncGenerator[Any, None], stream: Stream, context: Context) -> None:
    async with aclosing(responses):
        async for response in responses:
            stream.sending(len(raw := wire_form(response)))
            try:
                await context.write(raw)
            except grpc.aio.BaseError:
                return  # the client has gone
            if stream.sent():
                await stream.pace()


async def _abort(context: Context, error: TapeteError) -> NoReturn:
    with _forgetting_abort():
        await context.abort_with_status(rpc_status.to_status(error.status()))


@contextmanager
def _forgetting_abort() -> Iterator[None]:
    """gRPC keeps the error in the call's context. It catches it in this turn of the event loop."""
    try:
        yield
    except grpc.aio.AbortError as aborted:
        asyncio.get_running_loop().call_soon(forget_origin, aborted)
        raise
