"""A player who makes every call that the server has, naming someone else wherever a request lets them."""

import asyncio
import re
from contextlib import suppress

import grpc
from google.protobuf import message_factory
from google.protobuf.message import Message

from tapete.v1 import operations_pb2
from tapete_client import TapeteError

QUIET_SECONDS = 0.1
AT_ONCE = 50
"""Fewer than a socket may have open, since a call that is refused for that proves nothing."""


def methods_of(system):
    services = [service for runtime in system.server.runtimes.values() for service, _ in runtime.apis]
    services += operations_pb2.DESCRIPTOR.services_by_name.values()
    return [method for service in services for method in service.methods]


def fill(message, values):
    """Sets each field whose name ends in a key of `values`, at any depth, and the first that fits in a oneof."""
    for field in message.DESCRIPTOR.fields:
        if field.containing_oneof and message.WhichOneof(field.containing_oneof.name):
            continue
        if field.message_type:
            if not field.is_repeated:
                fill(getattr(message, field.name), values)
            elif not field.message_type.GetOptions().map_entry:
                fill(getattr(message, field.name).add(), values)
            continue
        for name, value in values.items():
            if field.is_repeated and field.name.endswith(f"{name}s"):
                getattr(message, field.name).append(value)
            elif field.name.endswith(name):
                setattr(message, field.name, value)
    return message


def words_in(value):
    """Every word and number in a message. Bytes count both as their hex and, if they are text, as that."""
    if isinstance(value, Message):
        return words_in([part for _, part in value.ListFields()])
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return {value.hex()} | words_in(value.decode())
        return {value.hex()}
    if isinstance(value, str | int | float):
        return set(re.findall(r"[\w-]+", str(value)))
    return set().union(*map(words_in, value.items() if hasattr(value, "items") else value))


async def pry(client, method, values):
    """All that one call tells: its responses until the stream goes quiet, or its error."""
    request = fill(message_factory.GetMessageClass(method.input_type)(), values).SerializeToString()
    path = f"/{method.containing_service.full_name}/{method.name}"
    response = message_factory.GetMessageClass(method.output_type)
    call = client.channel("lobby").unary_stream(path, response_deserializer=response.FromString)
    stream, told = call(request, metadata=client.metadata), set()
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as quiet:
                async for message in stream:
                    told |= words_in(message)
                    if not (hasattr(message, "update") and message.update.missed):  # the current one follows
                        quiet.reschedule(asyncio.get_running_loop().time() + QUIET_SECONDS)
    except grpc.aio.AioRpcError as failure:
        error = TapeteError.of(failure)
        told |= words_in([error.reason, error.sentence, error.metadata])
    finally:
        stream.cancel()
    return told


async def pry_everywhere(system, client, **values):
    """As a seat and as a spectator, and both with the player's id and without it."""
    unnamed = {name: value for name, value in values.items() if name != "player_id"}
    asked = [{**values, "spectate": False}, {**unnamed, "spectate": True}]
    # Unnamed, this one would delete the caller's own account, and the calls after it would prove nothing.
    calls = [
        (method, each)
        for each in asked
        for method in methods_of(system)
        if method.name != "DeleteAccount" or each.get("player_id") not in (None, client.player_id)
    ]
    told = set()
    for start in range(0, len(calls), AT_ONCE):
        told.update(*await asyncio.gather(*(pry(client, *call) for call in calls[start : start + AT_ONCE])))
    return told
