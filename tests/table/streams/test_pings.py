"""A ping is answered at once, and one a second is free."""

import asyncio
from types import SimpleNamespace

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_client.connection import read
from tapete_runtime.limits.budget import Budget
from tapete_runtime.limits.metering import MESSAGE_IN, MESSAGE_OUT
from tapete_table.match.registry import MatchRegistry
from tapete_table.storage import log_writer
from tapete_table.streams import pings
from testkit.harness import SOCKET
from tests.table.opened_tables import on_turn, open_table, plan, players_of, sit_down, table_service

PING = pb.PlayRequest(ping=pb.Ping())


@pytest.fixture
def no_heartbeats(monkeypatch):
    async def send_heartbeats(self):
        """So that only a ping brings one."""

    monkeypatch.setattr(MatchRegistry, "send_heartbeats", send_heartbeats)


async def attached(player, planned):
    call = player.table.Play(metadata=player.metadata)
    await call.write(pb.PlayRequest(attach=pb.Attach(table_id=planned.table_id)))
    return call, (await read(call)).update


async def test_a_ping_is_answered_while_a_move_waits_for_its_commit(sqlite_store, no_heartbeats, monkeypatch):
    commit, may_commit = log_writer.commit, asyncio.Event()

    async def held_commit(db, group):
        await may_commit.wait()
        return await commit(db, group)

    async with table_service(sqlite_store) as system:
        seat = (await on_turn(await sit_down(system, planned := plan()))).seat
        call, update = await attached(players_of(system, planned)[seat], planned)
        monkeypatch.setattr(log_writer, "commit", held_commit)
        await call.write(pb.PlayRequest(action=pb.Action(move=update.legal_moves[0])))
        await call.write(PING)
        assert await read(call) == pb.PlayResponse()
        may_commit.set()
        assert (await read(call)).answer.seq == 7


async def test_of_ten_pings_in_two_seconds_eight_are_paid_for(sqlite_store, no_heartbeats, monkeypatch):
    clock, charges = SimpleNamespace(now=0, monotonic=lambda: clock.now), []
    monkeypatch.setattr(pings, "time", clock)
    async with table_service(sqlite_store, transport=SOCKET) as system:
        await open_table(system, planned := plan())
        call, _ = await attached(players_of(system, planned)[0], planned)
        payer = system.server.dispatcher.budgets.players[planned.seats[0].player_id]
        monkeypatch.setattr(Budget, "charge", lambda self, cost: self is payer and charges.append(cost))
        for fifth in range(10):
            clock.now = 100 + fifth / 5
            await call.write(PING)
            await read(call)
        assert sum(charges) == pytest.approx(8 * (MESSAGE_IN + MESSAGE_OUT), abs=MESSAGE_OUT)
