"""The methods of TableService that players call."""

import time
from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import aclosing
from functools import partial
from typing import Any

from tapete.v1 import table_pb2 as pb
from tapete_log.export_format import line_of
from tapete_rpc.client_level import check_knows_rules
from tapete_rpc.errors import invalid
from tapete_rules.catalogue import PLUG_INS
from tapete_runtime.auth.tokens import Role
from tapete_runtime.limits.rate_limit import past_limit
from tapete_runtime.limits.slicing import slices
from tapete_runtime.rpc.access import ANY_ROLE, STAFF, Caller, allow, for_own_match
from tapete_runtime.rpc.feeds import Feed
from tapete_runtime.rpc.fields import checked_id
from tapete_runtime.rpc.requests import Requests
from tapete_runtime.service import ServiceRuntime
from tapete_table import errors
from tapete_table.api.replay import Replays
from tapete_table.cluster.forwarding import Forwarding, forwarder_of
from tapete_table.match.actions import Actions
from tapete_table.match.finished import permitted_head
from tapete_table.match.registry import MatchRegistry
from tapete_table.match.runner import MatchRunner
from tapete_table.storage.export import records_of
from tapete_table.storage.log_store import PAGE, LogStore
from tapete_table.streams.emotes import Emotes
from tapete_table.streams.people import People
from tapete_table.streams.pings import Pings
from tapete_table.streams.subscriber import HEARTBEAT, Subscriber

Responses = AsyncGenerator[bytes | Feed, None]


class PlayApi:
    def __init__(
        self,
        runtime: ServiceRuntime,
        store: LogStore,
        registry: MatchRegistry,
        forwarding: Forwarding,
        people: People,
    ) -> None:
        self._runtime = runtime
        self._store = store
        self._registry = registry
        self._forwarding = forwarding
        self._people = people
        self._replays = Replays(store, people.names, runtime.upgrade)
        emotes = Emotes(runtime.service_client)
        runtime.when(emotes.said, emotes.pass_on)
        self._actions = Actions(runtime.settings.limits, emotes)

    @allow(Role.PLAYER)
    @for_own_match(lambda request: not request.attach.spectate)
    async def play(self, requests: Requests[pb.PlayRequest], caller: Caller) -> Responses:
        if not requests.first.HasField("attach"):
            raise invalid("attach", "The first message of Play is `attach`.")
        async with aclosing(await self._follow(requests.first.attach, requests, caller)) as responses:
            async for response in responses:
                yield response

    @allow(Role.PLAYER)
    @for_own_match(lambda request: not request.attach.spectate)
    async def watch(self, request: pb.WatchRequest, caller: Caller) -> Responses:
        async with aclosing(await self._follow(request.attach, None, caller)) as responses:
            async for response in responses:
                yield response

    @allow(Role.PLAYER)
    @for_own_match()
    async def move(self, request: pb.MoveRequest, caller: Caller) -> pb.MoveResponse:
        if owner := await self._forwarding.owner_of(request.table_id, caller):
            return await self._forwarding.unary(owner, "Move", request, pb.MoveResponse, caller)
        runner = await self._registry.find(request.table_id, caller)
        seat = _seat_of(runner, caller)
        answers, runner.payer = Subscriber(seat), caller.budget
        self._actions.take(runner, seat, request.action, answers)
        return pb.MoveResponse(answer=pb.PlayResponse.FromString(await anext(answers)).answer)

    @allow(Role.PLAYER, Role.AUDITOR, *STAFF)
    @for_own_match()
    async def get_log(
        self, request: pb.GetLogRequest, caller: Caller
    ) -> AsyncGenerator[pb.GetLogResponse, None]:
        head = await permitted_head(self._store, checked_id("table_id", request.table_id), caller)
        if not head.seal:
            raise errors.still_in_play()
        *records, seal = records_of(head, carried=False)
        seq = 1
        while page := await self._store.entries_after(head.table, seq):
            records += (entry.record() for entry in page)
            if len(page) < PAGE:
                break
            yield _as_lines(records)
            records, seq = [], page[-1].seq
            await caller.give_way()
        yield _as_lines([*records, seal])

    @allow(Role.PLAYER, Role.AUDITOR, *STAFF)
    async def replay(self, request: pb.ReplayRequest, caller: Caller) -> AsyncGenerator[bytes, None]:
        async with aclosing(self._replays.stream(request, caller)) as responses:
            async for response in responses:
                yield response

    @allow(*ANY_ROLE)
    async def list_keys(self, request: pb.ListKeysRequest, caller: Caller) -> pb.ListKeysResponse:
        keys = self._runtime.tokens.keys.public.by_id
        return pb.ListKeysResponse(keys=[pb.PublicKey(id=key_id, key=key) for key_id, key in keys.items()])

    async def _follow(
        self, attach: pb.Attach, requests: Requests[pb.PlayRequest] | None, caller: Caller
    ) -> Responses:
        if owner := await self._forwarding.owner_of(attach.table_id, caller):
            return self._forwarding.play(owner, attach, requests, caller)
        runner = await self._registry.find(attach.table_id, caller, spectate=attach.spectate)
        seat = None if attach.spectate else _seat_of(runner, caller)
        names = await self._people.names.at(runner.log.opening) if attach.people else None
        if attach.spectate:
            self._admit_spectator(runner, attach)
        client_id = attach.client_id and checked_id("client_id", attach.client_id)
        subscriber = Subscriber(seat, forwarder_of(caller), client_id, attach.attempt)
        subscriber.player, subscriber.structured = caller.id, attach.structured_moves
        if runner.state.fault:
            raise errors.set_aside()
        if not 0 <= attach.after_seq <= runner.log.last.seq:
            raise errors.seq_ahead(runner.log.last.seq)
        return self._serve(runner, subscriber, attach, names, requests, caller)

    def _admit_spectator(self, runner: MatchRunner, attach: pb.Attach) -> None:
        most, opening = self._runtime.settings.limits.spectators, runner.log.opening
        if opening.private:
            raise errors.private_table()
        if opening.rules > 1 or opening.game in PLUG_INS:
            needed = opening.kind.oldest_version(len(opening.seats), opening.options)
            check_knows_rules(attach.support, opening.game, needed)
        if len(runner.broadcaster.spectators) >= most:
            raise past_limit("spectators", most, 30)

    async def _serve(
        self,
        runner: MatchRunner,
        subscriber: Subscriber,
        attach: pb.Attach,
        names: list[str] | None,
        requests: Requests[pb.PlayRequest] | None,
        caller: Caller,
    ) -> Responses:
        after_seq = attach.after_seq if attach.HasField("after_seq") else None
        missed = runner.attach(subscriber, after_seq)
        try:
            if requests:
                take = partial(self._take, runner, subscriber, Pings(subscriber, caller), caller)
                requests.hand_to(take, subscriber.close)
            if attach.people:
                yield self._people.introduce(runner.log.opening, runner.broadcaster, subscriber, names)
            if after_seq is not None:
                async for message in _catching_up(subscriber, missed, caller):
                    yield message
            yield subscriber
        finally:
            runner.broadcaster.remove(subscriber)

    def _take(
        self,
        runner: MatchRunner,
        subscriber: Subscriber,
        pings: Pings,
        caller: Caller,
        request: pb.PlayRequest,
    ) -> None:
        if subscriber.is_closed:
            return
        if request.HasField("ping"):
            pings.answer()
            return
        if request.HasField("attach"):
            raise invalid("attach", "A stream attaches once. Open another for another table.")
        if subscriber.seat is None:
            raise errors.not_seated()
        began, runner.payer = time.perf_counter(), caller.budget
        self._actions.take(runner, subscriber.seat, request.action, subscriber)
        caller.charge(time.perf_counter() - began)


async def _catching_up(
    subscriber: Subscriber, missed: Iterator[bytes], caller: Caller
) -> AsyncGenerator[bytes, None]:
    """What was missed, and then the table as it stood. That is queued first, and comes once all of it is committed."""
    async for whole_table in subscriber:
        if whole_table != HEARTBEAT:
            for messages in slices(missed):
                if subscriber.error:
                    raise subscriber.error
                for message in filter(None, messages):
                    yield message
                await caller.give_way()
            yield whole_table
            return
        yield HEARTBEAT


def _as_lines(records: Iterable[dict[str, Any]]) -> pb.GetLogResponse:
    return pb.GetLogResponse(lines=b"".join(map(line_of, records)))


def _seat_of(runner: MatchRunner, caller: Caller) -> int:
    if caller.id not in runner.seat_of:
        raise errors.not_seated()
    return runner.seat_of[caller.id]
