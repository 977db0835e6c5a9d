"""The real services, players who can hold a ticket's stream in hand, and ways to lose the lobby's calls."""

import asyncio
import contextlib
from contextlib import asynccontextmanager
from functools import partial

import grpc
import pytest

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete_client import Addresses, Client, TapeteError
from tapete_client.connection import read
from tapete_rpc.errors import unavailable
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, tapete

GRANT = 10_000
DEADLINE = 30
"""So that no call fails on a busy machine but those that a test loses."""

LONG_CLOCKS = dict.fromkeys(("ready", "ticket", "short_start", "bots_after", "countdown"), 3600)
"""So that no wait runs out but those that a test shortens."""

on_postgresql = pytest.mark.parametrize("store", ["postgresql"], indirect=True)
on_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)


class Caller(Client):
    """It never retries, so a test sees every error."""

    async def call(self, method, request, *, headers=()):
        try:
            return await method(request, metadata=self.metadata + headers, timeout=DEADLINE)
        except grpc.aio.AioRpcError as failure:
            raise TapeteError.of(failure) from None

    def ask(self, game="brisca", **fields):
        return Attending(self.lobby.Join(pb.JoinRequest(game=game, **fields), metadata=self.metadata))

    def attend(self, ticket_id):
        return Attending(
            self.lobby.WatchTicket(pb.WatchTicketRequest(ticket_id=ticket_id), metadata=self.metadata)
        )

    async def queue(self, game="brisca", **fields):
        """Gives the stream once it has shown the ticket."""
        attending = self.ask(game, **fields)
        await attending.next()
        return attending

    async def coins(self):
        balance = await self.balance()
        return balance.available, balance.held

    async def act(self, table_id, **action):
        request = table_pb2.MoveRequest(table_id=table_id, action=table_pb2.Action(**action))
        answer = (await self.call(self.table.Move, request)).answer
        assert not answer.refusal.code, answer.refusal


class Attending:
    def __init__(self, stream):
        self.stream, self.ticket = stream, None

    async def next(self):
        """None once the stream has ended."""
        if response := await read(self.stream):
            self.ticket = response.ticket
            return self.ticket
        return None

    async def last(self):
        async with asyncio.timeout(30):
            while await self.next():
                pass
        return self.ticket

    async def table(self):
        ticket = await self.last()
        assert ticket.state == pb.TICKET_STATE_SEATED, ticket
        return ticket.table_id


class RunningLobby:
    def __init__(self, system, stack):
        self.system, self.settings, self._stack = system, system.settings, stack
        self.runtime = system.server.runtimes["lobby"]
        self.operator = self.caller(Role.OPERATOR, "olga")
        self.faults = {}
        """By the name of a request's type: an async function of (request, make the call), run in its place."""
        self.plans = {}
        for runtime in system.server.runtimes.values():
            runtime.service_client.call = partial(self._intercept, runtime.service_client.call)

    def caller(self, role=None, name=""):
        others = self.settings.address or self.system.address
        token = self.system.tokens.issue(role, name, 600) if role else ""
        caller = Caller(Addresses(self.system.address, others, others, others), token=token, patience=0)
        caller.player_id = name
        self._stack.push_async_callback(caller.close)
        return caller

    def same(self, player):
        """A player of another replica, or of this one before it was restarted."""
        return self.caller(Role.PLAYER, player.player_id)

    async def guest(self, secret=None):
        guest = self.caller()
        await guest.sign_in_guest(secret)
        return guest

    async def guests(self, count):
        return await asyncio.gather(*(self.guest() for _ in range(count)))

    async def seat(self, players, game="brisca", **fields):
        return await one_table([each.ask(game, **fields) for each in players])

    def seated_at(self, table_id):
        return [seat.player_id for seat in self.plans[table_id].seats]

    async def void(self, table_id):
        await self.operator.call(
            self.operator.table.Void, table_pb2.VoidRequest(table_id=table_id, why="a test")
        )

    async def rows(self, table):
        async with self.runtime.db.read() as connection:
            return await connection.rows(table.select())

    def stop_events(self):
        """As with NATS down."""
        self.runtime.outbox._bus.send = lambda delivery: asyncio.sleep(0)

    async def _intercept(self, call, method, request, timeout=None):
        if isinstance(request, table_pb2.OpenRequest):
            self.plans.update({plan.table_id: plan for plan in request.plans})
        fault = self.faults.get(type(request).__name__)
        if fault is None:
            return await call(method, request, DEADLINE)
        return await fault(request, lambda: call(method, request, DEADLINE))


async def never_arrives(request, call):
    raise unavailable("UNAVAILABLE", "The request was lost.")


async def answer_is_lost(request, call):
    await call()
    raise unavailable("UNAVAILABLE", "The answer was lost.")


@asynccontextmanager
async def serving(store, clocks=None, **settings):
    clocks = LONG_CLOCKS | (clocks or {})
    async with tapete(store, clocks=clocks, **settings) as system, contextlib.AsyncExitStack() as stack:
        yield RunningLobby(system, stack)


def lobby_beside(store, system, **settings):
    """A lobby by itself, which calls the services of `system`."""
    apart = {"keys": system.settings.keys_file, "address": system.address}
    if "database_url" not in store:
        apart["data"] = store["data"].with_name("lobby")
    return serving(store | apart, services=["lobby"], **settings)


async def one_table(streams):
    (table_id,) = set(await asyncio.gather(*(each.table() for each in streams)))
    return table_id


async def becomes(get, expected):
    async def is_so():
        return await get() == expected

    with contextlib.suppress(TimeoutError):
        return await eventually(is_so)
    assert await get() == expected
    return True


async def error_of(call):
    with pytest.raises(TapeteError) as raised:
        await call
    return raised.value


async def reason_of(call):
    """The field, for an error that is about one."""
    error = await error_of(call)
    return error.metadata.get("field", error.reason)
