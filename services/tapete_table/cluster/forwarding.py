"""Passing a call on to the replica that owns its table, with the caller's own token."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable, Iterator
from functools import partial
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from tapete.v1 import table_pb2 as pb
from tapete_rpc.errors import TapeteError
from tapete_rpc.shards import shard_of
from tapete_rpc.socket_client import Listener, SocketClient
from tapete_runtime.rpc.access import Caller
from tapete_runtime.rpc.feeds import Feed
from tapete_runtime.rpc.fields import checked_id
from tapete_runtime.rpc.requests import Requests
from tapete_runtime.service import ServiceRuntime
from tapete_table import metrics
from tapete_table.cluster.balancer import ShardBalancer
from tapete_table.cluster.links import FORWARDED, Links
from tapete_table.shards import table_moving
from tapete_table.storage.lease_store import ClusterState
from tapete_table.streams.pings import Pings

Response = TypeVar("Response", bound=Message)

Send = Callable[[bytes], None]

_PATH = "/tapete.v1.TableService/"
_UNARY_SECONDS = 2.5
_LONGEST_QUEUE = 4096
"""Longer than a subscriber's, since all that a seat has missed can come faster than the seat reads it."""


class Forwarding:
    def __init__(self, runtime: ServiceRuntime, balancer: ShardBalancer) -> None:
        self.links = Links(runtime, balancer.me, balancer.take_for_dead)
        self._balancer = balancer
        self._service_client = runtime.service_client
        self._stopping = runtime.stopping
        self._streams: dict[Feed, tuple[int, str]] = {}
        self._closing: set[asyncio.Task[None]] = set()
        balancer.on_move = self._on_move

    async def owner_of(self, table: str, caller: Caller) -> str | None:
        """None if this replica serves the table. A call is passed on once at most."""
        shard = shard_of(checked_id("table_id", table))
        return await self._balancer.owner_of(shard, may_forward=FORWARDED not in caller.headers)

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
            raise self._passed_back(TapeteError.of(failure)) from None
        except asyncio.CancelledError:
            raise table_moving() from None  # its channel was closed: a unary handler itself is never cancelled

    async def play(
        self, owner: str, attach: pb.Attach, requests: Requests[pb.PlayRequest] | None, caller: Caller
    ) -> AsyncGenerator[Feed, None]:
        """Serves Watch too, with no requests."""
        feed, first = Feed(_LONGEST_QUEUE), pb.PlayRequest(attach=attach).SerializeToString()
        listener = Listener(feed.push, lambda error: feed.close(error and self._passed_back(error)))
        link = self.links.to(owner)
        metrics.FORWARDED.labels("link" if link else "alone").inc()
        self._streams[feed] = shard_of(attach.table_id), owner
        try:
            with (
                _by_link(link, first, listener, caller)
                if link
                else self._alone(owner, first, listener, caller) as send
            ):
                if requests:
                    # A link has pings of its own. With none, only the owner's answer shows that it is there.
                    pings = Pings(feed, caller) if link else None
                    requests.hand_to(partial(_pass_on, send, pings), feed.close)
                yield feed
        finally:
            del self._streams[feed]

    async def stop(self) -> None:
        for feed in self._streams:
            feed.close(table_moving())
        await self.links.close()

    @contextlib.contextmanager
    def _alone(self, owner: str, first: bytes, listener: Listener, caller: Caller) -> Iterator[Send]:
        """On a gRPC stream of its own, which costs several times as much."""
        call: Any = self._service_client.channel_to(owner).stream_stream(_PATH + "Play")(
            metadata=self._metadata(caller)
        )
        unsent: asyncio.Queue[bytes] = asyncio.Queue()
        unsent.put_nowait(first)
        tasks = (
            asyncio.create_task(_write_each(call, unsent)),
            asyncio.create_task(_read_each(call, listener)),
        )
        try:
            yield unsent.put_nowait
        finally:
            for running in (*tasks, call):
                running.cancel()

    def _passed_back(self, error: TapeteError) -> TapeteError:
        """The owner's own refusal as it is. A connection that failed means that the table is on the move."""
        if error.is_from_grpc or error.code is grpc.StatusCode.UNAVAILABLE:
            self._balancer.look_again()
        is_too_large = error.code is grpc.StatusCode.RESOURCE_EXHAUSTED
        return table_moving() if error.is_from_grpc and not is_too_large else error

    def _on_move(self, before: ClusterState, after: ClusterState) -> None:
        """A frozen owner never ends its streams, so they are ended for it once its shards have gone."""
        for feed, (shard, address) in self._streams.items():
            if after.live.get(after.owners[shard].owner) != address:
                feed.close(table_moving())
        if not self._stopping.is_set():
            self.links.keep(after.live)
        for address in set(before.live.values()) - set(after.live.values()):
            task = asyncio.create_task(self._service_client.forget(address))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    def _metadata(self, caller: Caller) -> tuple[tuple[str, str], ...]:
        return ("authorization", caller.headers["authorization"]), (FORWARDED, self._balancer.me)


def _pass_on(send: Send, pings: Pings | None, request: pb.PlayRequest) -> None:
    if pings and request.HasField("ping"):
        pings.answer()
    else:
        send(request.SerializeToString())


@contextlib.contextmanager
def _by_link(link: SocketClient, first: bytes, listener: Listener, caller: Caller) -> Iterator[Send]:
    call = link.open(_PATH + "Play", caller.headers["authorization"].partition(" ")[2], first, listener)
    try:
        yield partial(link.send, call)
    finally:
        link.cancel(call)


async def _write_each(call: Any, unsent: asyncio.Queue[bytes]) -> None:
    with contextlib.suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):  # the reader hears why
        while True:
            await call.write(await unsent.get())


async def _read_each(call: Any, listener: Listener) -> None:
    error: TapeteError | None = table_moving()  # if it is cancelled, as when its channel is closed
    try:
        while (response := await call.read()) is not grpc.aio.EOF:
            listener.on_response(response)
        error = None
    except grpc.aio.AioRpcError as failure:
        error = TapeteError.of(failure)
    finally:
        listener.on_end(error)


def forwarder_of(caller: Caller) -> str:
    """The id of the replica that passed this call on, or ""."""
    return str(caller.headers.get(FORWARDED, ""))
