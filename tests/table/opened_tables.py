"""Tables opened straight at the table service, with no lobby."""

import asyncio
import json
import uuid

import sqlalchemy as sa

from tapete.v1 import table_pb2 as pb
from tapete.v1.events_pb2 import DomainEvent
from tapete_rules import GAMES
from tapete_runtime.auth.tokens import Role
from tapete_runtime.db.schema import outbox
from testkit.harness import eventually, tapete


def table_service(store, **settings):
    return tapete(store, services=["table"], **settings)


def plan(game="brisca", seats=4, *, bots=0, **terms):
    table = uuid.uuid4().hex
    entry, staked = GAMES[game].entry.default, int(bool(terms.get("stake")))
    people = [
        pb.SeatPlan(
            player_id=f"{table}-{seat}", entry=entry, hold_id=f"h{table}{seat}" * staked, match_number=staked
        )
        for seat in range(seats - bots)
    ]
    terms = {"clock_percent": 100, "ready_ms": 30_000, **terms}
    return pb.TablePlan(table_id=table, game=game, seats=people + [pb.SeatPlan(entry=entry)] * bots, **terms)


async def open_table(system, planned, *, may_be_busy=False):
    """Asks again, as the lobby does, until the table service has room. A slow commit makes it busy for a moment."""
    lobby = system.client(Role.SERVICE, "lobby")

    async def answer():
        (state,) = (await lobby.call(lobby.table.Open, pb.OpenRequest(plans=[planned]))).states
        return (may_be_busy or state != pb.OPEN_STATE_BUSY) and state

    return await eventually(answer)


def players_of(system, planned, **options):
    return [system.client(Role.PLAYER, seat.player_id, **options) for seat in planned.seats if seat.player_id]


async def sit_down(system, planned, **options):
    """Each person's table, by seat, once the match is in play."""
    assert await open_table(system, planned) == pb.OPEN_STATE_OPENED
    return await asyncio.gather(
        *(player.resume(planned.table_id) for player in players_of(system, planned, **options))
    )


async def on_turn(tables):
    """The table of the seat that is waited for, once all have heard of the last confirmed move."""
    newest = max(max(table.receipts) for table in tables)
    await eventually(lambda: all(table.latest.seq >= newest for table in tables))
    return next(table for table in tables if table.seat in table.latest.waiting_for)


async def make_moves(tables, count):
    for _ in range(count):
        table = await on_turn(tables)
        await table.move(table.latest.legal_moves[0])


async def act(player, planned, **action):
    """One action through the unary Move."""
    request = pb.MoveRequest(table_id=planned.table_id, action=pb.Action(**action))
    return (await player.call(player.table.Move, request)).answer


async def log_of(system, planned):
    """A finished match's entries."""
    auditor = system.client(Role.AUDITOR)
    request = pb.GetLogRequest(table_id=planned.table_id)
    lines = b"".join([response.lines async for response in auditor.once(auditor.table.GetLog, request)])
    return [record for record in map(json.loads, lines.splitlines()) if record["type"] == "entry"]


async def void(system, planned, why="a test"):
    operator = system.operator()
    return (
        await operator.call(operator.table.Void, pb.VoidRequest(table_id=planned.table_id, why=why))
    ).ending


async def news(system):
    """The events in the table service's outbox, by id. With no other service running, they stay there."""
    async with system.server.runtimes["table"].db.read() as connection:
        return {row.id: DomainEvent.FromString(row.event) for row in await connection.rows(sa.select(outbox))}


async def inspected(system, planned):
    operator, request = system.operator(), pb.InspectTableRequest(table_id=planned.table_id)
    return (await operator.call(operator.table.InspectTable, request)).update


def registry_of(system):
    return system.server.runtimes["table"].apis[0][1]._registry
