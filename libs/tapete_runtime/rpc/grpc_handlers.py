"""Serving an API class over gRPC."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, NoReturn

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from grpc_status import rpc_status

from tapete_rpc.errors import TapeteError
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.dispatcher import Dispatcher, Method, methods_of, wire_form

Context = grpc.aio.ServicerContext[Any, Any]


def grpc_handler(dispatcher: Dispatcher, service: ServiceDescriptor, api: object) -> grpc.GenericRpcHandler:
    handlers = {method.descriptor.name: _handler(dispatcher, method) for method in methods_of(service, api)}
    return grpc.method_handlers_generic_handler(service.full_name, handlers)


def _handler(dispatcher: Dispatcher, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
    is_two_way = method.descriptor.client_streaming

    def admit(context: Context) -> Caller:
        return dispatcher.admit(method, dict(tuple(context.invocation_metadata() or ())), context.peer)

    async def unary(raw: bytes, context: Context) -> Any:
        try:
            caller = admit(context)
            return await dispatcher.answer(method, method.read(raw), caller)
        except Exception as error:
            await _abort(context, method.failed(error))

    async def streaming(raw: Any, context: Context) -> None:
        try:
            caller = admit(context)
            requests = _read_each(method, context) if is_two_way else method.read(raw)
            with dispatcher.stream(method, caller):
                await _write_each(method.body(requests, caller), context)
        except Exception as error:
            await _abort(context, method.failed(error))

    if not method.descriptor.server_streaming:
        return grpc.unary_unary_rpc_method_handler(unary, response_serializer=wire_form)
    kind = grpc.stream_stream_rpc_method_handler if is_two_way else grpc.unary_stream_rpc_method_handler
    return kind(streaming, response_serializer=wire_form)


async def _read_each(method: Method, context: Context) -> AsyncGenerator[Message, None]:
    while (raw := await context.read()) is not grpc.aio.EOF:
        yield method.read(raw)


async def _write_each(responses: AsyncGenerator[Any, None], context: Context) -> None:
    async with aclosing(responses):
        async for response in responses:
            try:
                await context.write(response)
            except grpc.aio.BaseError:
                return  # the client has gone


async def _abort(context: Context, error: TapeteError) -> NoReturn:
    await context.abort_with_status(rpc_status.to_status(error.status()))
