"""The methods of TableService that players call."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from tapete.v1 import table_pb2 as pb
from tapete_log.parts import line_of
from tapete_log.replay import logged_opening
from tapete_rpc.errors import invalid
from tapete_runtime.access import ANY_ROLE, Caller, allow
from tapete_runtime.fields import checked_id
from tapete_runtime.node import Node
from tapete_runtime.rates import past_limit
from tapete_runtime.tokens import Role
from tapete_table import errors
from tapete_table.actions import Actions
from tapete_table.exports import records_of
from tapete_table.forwarding import Forwarding, forwarder_of
from tapete_table.hall import Hall
from tapete_table.host import Host
from tapete_table.store import Store
from tapete_table.watcher import Watcher

_LINES_A_MESSAGE = 500


class PlayApi:
    def __init__(self, node: Node, store: Store, hall: Hall, forwarding: Forwarding) -> None:
        self._node = node
        self._store = store
        self._hall = hall
        self._forwarding = forwarding
        self._actions = Actions(node.settings.limits)

    @allow(Role.PLAYER)
    async def play(
        self, requests: AsyncIterator[pb.PlayRequest], caller: Caller
    ) -> AsyncGenerator[bytes, None]:
        first = await anext(requests, None)
        if first is None or not first.HasField("attach"):
            raise invalid("attach", "The first message of Play is `attach`.")
        async with aclosing(await self._follow(first.attach, requests, caller)) as responses:
            async for response in responses:
                yield response

    @allow(Role.PLAYER)
    async def watch(self, request: pb.WatchRequest, caller: Caller) -> AsyncGenerator[bytes, None]:
        async with aclosing(await self._follow(request.attach, None, caller)) as responses:
            async for response in responses:
                yield response

    @allow(Role.PLAYER)
    async def move(self, request: pb.MoveRequest, caller: Caller) -> pb.MoveResponse:
        if owner := await self._forwarding.owner_of(request.table_id, caller):
            return await self._forwarding.unary(owner, "Move", request, pb.MoveResponse, caller)
        host = await self._hall.find(request.table_id)
        seat = _seat_of(host, caller)
        answers = Watcher(seat)
        self._actions.take(host, seat, request.action, answers)
        return pb.MoveResponse(answer=pb.PlayResponse.FromString(await anext(answers)).answer)

    @allow(Role.PLAYER, Role.AUDITOR, Role.OPERATOR)
    async def get_log(
        self, request: pb.GetLogRequest, caller: Caller
    ) -> AsyncGenerator[pb.GetLogResponse, None]:
        found = await self._store.logs([checked_id("table_id", request.table_id)])
        if not found:
            raise errors.unknown_table()
        (stored,) = found
        if caller.role is Role.PLAYER and all(
            seat.player != caller.id for seat in logged_opening(stored.entries[0]).seats
        ):
            raise errors.not_seated()
        if not stored.seal:
            raise errors.still_in_play()
        records = list(records_of(stored, carried=False))
        for start in range(0, len(records), _LINES_A_MESSAGE):
            yield pb.GetLogResponse(lines=b"".join(map(line_of, records[start : start + _LINES_A_MESSAGE])))

    @allow(*ANY_ROLE)
    async def list_keys(self, request: pb.ListKeysRequest, caller: Caller) -> pb.ListKeysResponse:
        keys = self._node.tokens.keys.public.by_id
        return pb.ListKeysResponse(keys=[pb.PublicKey(id=key_id, key=key) for key_id, key in keys.items()])

    async def _follow(
        self, attach: pb.Attach, requests: AsyncIterator[pb.PlayRequest] | None, caller: Caller
    ) -> AsyncGenerator[bytes, None]:
        if owner := await self._forwarding.owner_of(attach.table_id, caller):
            return self._forwarding.play(owner, attach, requests, caller)
        host = await self._hall.find(attach.table_id)
        if attach.spectate:
            self._admit_spectator(host)
        seat = None if attach.spectate else _seat_of(host, caller)
        client_id = attach.client_id and checked_id("client_id", attach.client_id)
        watcher = Watcher(seat, forwarder_of(caller), client_id, attach.attempt)
        if host.past.fault:
            raise errors.set_aside()
        if not 0 <= attach.after_seq <= host.log.last.seq:
            raise errors.seq_ahead(host.log.last.seq)
        return self._serve(
            host, watcher, attach.after_seq if attach.HasField("after_seq") else None, requests
        )

    def _admit_spectator(self, host: Host) -> None:
        most = self._node.settings.limits.spectators
        if host.log.opening.private:
            raise errors.private_table()
        if len(host.audience.spectators) >= most:
            raise past_limit("spectators", most, 30)

    async def _serve(
        self,
        host: Host,
        watcher: Watcher,
        after_seq: int | None,
        requests: AsyncIterator[pb.PlayRequest] | None,
    ) -> AsyncGenerator[bytes, None]:
        host.attach(watcher, after_seq)
        reader = asyncio.create_task(self._read(host, watcher, requests)) if requests else None
        try:
            async for message in watcher:
                yield message
        finally:
            host.audience.remove(watcher)
            if reader:
                reader.cancel()

    async def _read(self, host: Host, watcher: Watcher, requests: AsyncIterator[pb.PlayRequest]) -> None:
        try:
            async for request in requests:
                if watcher.is_closed:
                    return
                if request.HasField("attach"):
                    raise invalid("attach", "A stream attaches once. Open another for another table.")
                if watcher.seat is None:
                    raise errors.not_seated()
                self._actions.take(host, watcher.seat, request.action, watcher)
        except Exception as error:
            watcher.close(error)


def _seat_of(host: Host, caller: Caller) -> int:
    if caller.id not in host.seat_of:
        raise errors.not_seated()
    return host.seat_of[caller.id]
