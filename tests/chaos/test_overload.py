import asyncio
from types import SimpleNamespace

import pytest
from grpc_health.v1 import health

from tapete_client import TapeteError
from tapete_lobby.queues import load_shedding
from testkit.harness import eventually
from tests.lobby.running_lobby import error_of, reason_of, serving


@pytest.fixture
def no_backlog(monkeypatch):
    """So that a slow machine does not bring the refusal early, or for another cause than the test's."""
    monkeypatch.setattr(load_shedding, "_BACKLOG_S", 3600)


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_an_overloaded_lobby_refuses_new_joins_without_waiting_for_its_writer(store, no_backlog):
    async with serving(store, limits={"waiting_tickets": 1}) as lobby:
        ana, ben = await lobby.guests(2)
        first = await ana.queue(request_id="r")
        assert (await error_of(ben.queue())).reason == "OVERLOADED"

        async with lobby.runtime.db.write():
            repeat = asyncio.create_task(ana.queue(request_id="r"))
            error = await asyncio.wait_for(error_of(ben.queue()), 30)
        assert (error.reason, error.retry_after) == ("OVERLOADED", 1)
        assert (await repeat).ticket.id == first.ticket.id


async def test_joins_are_refused_while_ten_have_waited_a_second_to_be_admitted(
    tmp_path, no_backlog, monkeypatch
):
    arrivals, clock = [], SimpleNamespace(now=0, monotonic=lambda: clock.now)
    admitting = load_shedding.LoadShedder.admitting

    def counted(shedder, ticket):
        arrivals.append(ticket)
        return admitting(shedder, ticket)

    monkeypatch.setattr(load_shedding, "time", clock)
    monkeypatch.setattr(load_shedding.LoadShedder, "admitting", counted)
    async with serving({"data": tmp_path, "port": 0, "log_level": "warning"}) as lobby:
        late, *early = await lobby.guests(11)
        async with lobby.runtime.db.write():
            waiting = asyncio.gather(*(player.queue("ludo") for player in early))
            await eventually(lambda: len(arrivals) == 10)
            clock.now += 1.1
            assert await asyncio.wait_for(reason_of(late.queue()), 30) == "OVERLOADED"
        await waiting
        assert (await late.queue()).ticket.id


async def test_joins_are_refused_while_ten_tables_have_waited_a_second_to_be_opened(
    tmp_path, no_backlog, server_clock
):
    async with serving({"data": tmp_path, "port": 0, "log_level": "warning"}) as lobby:
        late, *early = await lobby.guests(11)
        answered = asyncio.Event()

        async def slowly(request, call):
            await answered.wait()
            return await call()

        lobby.faults["OpenRequest"] = slowly
        streams = [await player.queue("solitaire") for player in early]
        server_clock.advance(1.1)
        assert await reason_of(late.queue()) == "OVERLOADED"
        answered.set()
        assert all([await stream.table() for stream in streams])
        assert (await late.queue()).ticket.id


async def test_joins_are_refused_while_calls_wait_to_be_taken(tmp_path, monkeypatch):
    """The lobby times its own health check, which waits in line with every other call."""
    check, delays = health.aio.HealthServicer.Check, [0.7]

    async def slowly(self, request, context):
        await asyncio.sleep(delays[-1])
        return await check(self, request, context)

    async def refusal():
        try:
            await ana.cancel((await ana.queue()).ticket.id)
        except TapeteError as error:
            return error.reason, error.retry_after

    async def is_served():
        return await refusal() is None

    monkeypatch.setattr(health.aio.HealthServicer, "Check", slowly)
    settings = {"data": tmp_path, "port": 0, "log_level": "warning"}
    async with serving(settings) as lobby:
        ana = await lobby.guest()
        assert await eventually(refusal) == ("OVERLOADED", 1)
        delays.append(0)
        await eventually(is_served)
