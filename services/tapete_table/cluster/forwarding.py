"""Passing a call on to the replica that owns its table, with the caller's own token."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from tapete.v1 import table_pb2 as pb
from tapete_rpc.errors import TapeteError
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.fields import checked_id
from tapete_runtime.rpc.service_client import ServiceClient
from tapete_table.cluster.balancer import ShardBalancer
from tapete_table.shards import shard_of, table_moving
from tapete_table.storage.lease_store import ClusterState

Response = TypeVar("Response", bound=Message)

_FORWARDED = "tapete-forwarded"
_PATH = "/tapete.v1.TableService/"
_UNARY_SECONDS = 2.5


class Forwarding:
    def __init__(self, balancer: ShardBalancer, service_client: ServiceClient) -> None:
        self._balancer = balancer
        self._service_client = service_client
        self._streams: dict[grpc.aio.Call, tuple[int, str]] = {}
        self._closing: set[asyncio.Task[None]] = set()
        balancer.on_move = self._on_move

    async def owner_of(self, table: str, caller: Caller) -> str | None:
        """None if this replica serves the table. A call is passed on once at most."""
        shard = shard_of(checked_id("table_id", table))
        return await self._balancer.owner_of(shard, may_forward=_FORWARDED not in caller.headers)

    async def unary(
        self, owner: str, method: str, request: Message, kind: type[Response], caller: Caller
    ) -> Response:
        call: Any = self._service_client.channel_to(owner).unary_unary(_PATH + method)
        try:
            return kind.FromString(
                await call(
                    request.SerializeToString(), metadata=self._metadata(caller), timeout=_UNARY_SECONDS
                )
            )
        except grpc.aio.AioRpcError as failure:
            raise self._passed_back(failure) from None
        except asyncio.CancelledError:
            raise table_moving() from None  # its channel was closed: a unary handler itself is never cancelled

    async def play(
        self, owner: str, attach: pb.Attach, requests: AsyncIterator[pb.PlayRequest] | None, caller: Caller
    ) -> AsyncGenerator[bytes, None]:
        """Serves Watch too, with no requests."""
        call: Any = self._service_client.channel_to(owner).stream_stream(_PATH + "Play")(
            metadata=self._metadata(caller)
        )
        self._streams[call] = shard_of(attach.table_id), owner
        sender = asyncio.create_task(_send(call, attach, requests))
        try:
            while (response := await call.read()) is not grpc.aio.EOF:
                yield response
        except grpc.aio.AioRpcError as failure:
            raise self._passed_back(failure) from None
        except asyncio.CancelledError:
            if call in self._streams:
                raise
            raise table_moving() from None  # `_cut` cancelled the call, and not this task
        finally:
            self._streams.pop(call, None)
            sender.cancel()
            call.cancel()

    async def stop(self) -> None:
        for call in list(self._streams):
            self._cut(call)

    def _passed_back(self, failure: grpc.aio.AioRpcError) -> TapeteError:
        """The owner's own refusal as it is. Any other failure means that the table is on the move."""
        error = TapeteError.of(failure)
        if error.is_from_grpc or error.code is grpc.StatusCode.UNAVAILABLE:
            self._balancer.look_again()
        return table_moving() if error.is_from_grpc else error

    def _on_move(self, before: ClusterState, after: ClusterState) -> None:
        """A frozen owner never ends its streams, so they are ended for it once its shards have gone."""
        for call, (shard, address) in list(self._streams.items()):
            if after.live.get(after.owners[shard].owner) != address:
                self._cut(call)
        for address in set(before.live.values()) - set(after.live.values()):
            task = asyncio.create_task(self._service_client.forget(address))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    def _metadata(self, caller: Caller) -> tuple[tuple[str, str], ...]:
        return ("authorization", caller.headers["authorization"]), (_FORWARDED, self._balancer.me)

    def _cut(self, call: grpc.aio.Call) -> None:
        del self._streams[call]
        call.cancel()


async def _send(call: Any, attach: pb.Attach, requests: AsyncIterator[pb.PlayRequest] | None) -> None:
    try:
        with contextlib.suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):  # the reader hears why
            await call.write(pb.PlayRequest(attach=attach).SerializeToString())
            if requests:
                async for request in requests:
                    await call.write(request.SerializeToString())
    except TapeteError:
        call.cancel()


def forwarder_of(caller: Caller) -> str:
    """The id of the replica that passed this call on, or ""."""
    return str(caller.headers.get(_FORWARDED, ""))
