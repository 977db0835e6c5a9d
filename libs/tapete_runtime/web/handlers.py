"""Serving API classes to browsers, over Connect and gRPC-Web."""

from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from contextvars import ContextVar
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.message import Message
from grpc import StatusCode
from protobuf.wkt import Any as Detail

from tapete_rpc.errors import TapeteError
from tapete_rpc.socket_client import LARGEST_WEB_REQUEST
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.dispatcher import Dispatcher, Method, wire_form
from tapete_runtime.rpc.feeds import each_response

# A request is parsed only once its caller is admitted, so the codecs hand on the means of doing it.
Unread = Callable[[Method], Message]
Unwritten = tuple[Method, Message | bytes]
Context = RequestContext[Any, Any]

ADMITTED: ContextVar[Caller | TapeteError] = ContextVar("admitted")
"""What the dispatcher said of this task's request, before its body was read."""


class WebApis(ConnectASGIApplication[None]):
    def __init__(self, dispatcher: Dispatcher, methods: Sequence[Method]) -> None:
        self.methods = {method.path: method for method in methods}
        endpoints = {path: _endpoint(dispatcher, method) for path, method in self.methods.items()}
        super().__init__(
            service=None,
            endpoints=lambda _: endpoints,
            read_max_bytes=LARGEST_WEB_REQUEST,
            compressions=(),  # an update is too small to gain from it
            codecs=(_Binary(), _Json()),
        )

    @property
    def path(self) -> str:
        return "/"


class _Binary:
    def name(self) -> str:
        return "proto"

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Unread:
        return lambda method: method.read(bytes(data))

    def encode(self, message: Unwritten) -> bytes:
        return wire_form(message[1])


class _Json:
    def name(self) -> str:
        return "json"

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Unread:
        def read(method: Method) -> Message:
            try:
                return json_format.Parse(data.decode(), method.request(), ignore_unknown_fields=True)
            except (json_format.ParseError, UnicodeDecodeError):
                raise method.unreadable() from None

        return read

    def encode(self, message: Unwritten) -> bytes:
        method, response = message
        if isinstance(response, bytes):
            response = method.response.FromString(response)
        return json_format.MessageToJson(response, indent=None, ensure_ascii=False).encode()


def _endpoint(dispatcher: Dispatcher, method: Method) -> Any:
    descriptor = method.descriptor

    def admitted() -> Caller:
        if isinstance(caller := ADMITTED.get(), TapeteError):
            raise caller
        if descriptor.client_streaming:
            sentence = f"{descriptor.name} is a two-way stream, which needs gRPC or the socket."
            raise TapeteError(StatusCode.UNIMPLEMENTED, "NEEDS_GRPC", sentence)
        return caller

    async def unary(read: Unread, context: Context) -> Unwritten:
        try:
            caller = admitted()
            return method, await dispatcher.answer(method, read(method), caller)
        except Exception as error:
            raise _connect_error(method.failed(error)) from None

    async def streaming(read: Unread, context: Context) -> AsyncGenerator[Unwritten, None]:
        try:
            caller = admitted()
            request = read(method)
            async with (
                dispatcher.stream(method, request, caller) as stream,
                aclosing(each_response(method.body(request, caller))) as responses,
            ):
                async for response in responses:
                    stream.sending(0)  # its bytes are written in this task, so they are measured
                    yield method, response
                    if stream.sent():
                        await stream.pace()
        except Exception as error:
            raise _connect_error(method.failed(error)) from None

    info: MethodInfo[Any, Any] = MethodInfo(
        name=descriptor.name,
        service_name=descriptor.containing_service.full_name,
        input=method.request,
        output=method.response,
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if descriptor.server_streaming else StreamType.UNARY,
    )
    return (
        Endpoint.server_stream(info, streaming)
        if descriptor.server_streaming
        else Endpoint.unary(info, unary)
    )


def _connect_error(error: TapeteError) -> ConnectError:
    code = Code.CANCELED if error.code is StatusCode.CANCELLED else Code[error.code.name]
    details = [Detail(type_url=detail.type_url, value=detail.value) for detail in error.status().details]
    return ConnectError(code, error.sentence, details)
