"""Whatever is lost between Join and Open, each ticket ends in a match or a refund."""

import asyncio
from functools import partial

import pytest

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete_lobby.handoff import table_opener
from tapete_lobby.model.tickets import Progress
from tapete_lobby.storage import schema
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, tapete
from tests.lobby.running_lobby import (
    GRANT,
    answer_is_lost,
    becomes,
    error_of,
    lobby_beside,
    never_arrives,
    on_sqlite,
    one_table,
    reason_of,
    serving,
)

DOMINO = {"game": "domino", "stake": 100, "seats": 2}


@pytest.fixture
def patience(monkeypatch):
    """Sets the milliseconds after which the lobby aborts a table that will not open."""
    return partial(monkeypatch.setattr, table_opener, "PATIENCE_MS")


class Late:
    """A call that times out, and arrives when the test says so."""

    def __init__(self):
        self.calls = []

    async def __call__(self, request, call):
        self.calls.append(call)
        await never_arrives(request, call)


async def is_stalled(lobby):
    return any(row.stalled for row in await lobby.rows(schema.planned_tables))


async def is_aborting(lobby):
    return any(row.progress == Progress.ABORTING for row in await lobby.rows(schema.planned_tables))


async def test_a_lobby_that_stops_at_each_step_leaves_what_the_next_one_finishes(store, server_clock):
    server_clock.stop()
    async with tapete(store, services=["table", "wallet", "jackpot"]) as others:
        async with lobby_beside(store, others, clocks={"ticket": 0.5}) as first:
            unheld, held, repeating, queued, cancelled, *paired = players = await first.guests(9)
            for player, fault in (
                (unheld, never_arrives),
                (held, answer_is_lost),
                (repeating, answer_is_lost),
            ):
                first.faults["HoldRequest"] = fault
                assert (await error_of(player.queue("tute", stake=100, request_id="r"))).is_passing
            first.faults = {"ReleaseRequest": never_arrives}
            streams = [
                await repeating.queue("tute", stake=100, request_id="r"),
                await queued.queue("mus", stake=100),
            ]
            await cancelled.cancel((await cancelled.queue("spades", stake=100)).ticket.id)
            assert await repeating.coins() == await cancelled.coins() == (GRANT - 100, 100)

            async def hangs(request, call):
                first.faults["reached"] = True
                await asyncio.Event().wait()

            async def opens_one_and_hangs(request, call):
                del request.plans[1:]
                await call()
                await hangs(request, call)

            first.faults["OpenRequest"] = opens_one_and_hangs
            streams += [await each.queue(**DOMINO) for each in paired]
            await eventually(lambda: "reached" in first.faults)
            assert len(await first.rows(schema.planned_tables)) == 2

        server_clock.advance(2)
        server_clock.resume()
        async with lobby_beside(store, others) as second:
            players = [second.same(each) for each in players]
            for player in players[:5]:
                await becomes(player.coins, (GRANT, 0))
            tickets = [stream.ticket.id for stream in streams[2:]]
            table_ids = [
                await each.attend(ticket).table() for each, ticket in zip(players[5:], tickets, strict=True)
            ]
            assert table_ids[0] == table_ids[1] != table_ids[2] == table_ids[3]
            assert {seat.match_number for plan in second.plans.values() for seat in plan.seats} == {1}
            for table_id in set(table_ids):
                await second.void(table_id)
            for player in players[5:]:
                await becomes(player.coins, (GRANT, 0))
            await becomes(lambda: second.rows(schema.releases), [])
            assert not any([await player.tickets() for player in players])


@on_sqlite
async def test_a_hold_that_arrives_after_its_release_takes_nothing(lobby):
    ana = await lobby.guest()
    late = lobby.faults["HoldRequest"] = Late()
    await error_of(ana.queue(stake=100))
    (ticket,) = await ana.tickets()
    await ana.cancel(ticket.id)
    assert [result.reason for result in (await late.calls[0]()).results] == ["HOLD_RELEASED"]
    assert await ana.coins() == (GRANT, 0)

    async def cancelled_meanwhile(request, call):
        answer = await call()
        await ana.cancel(request.stakes[0].hold_id)
        return answer

    lobby.faults["HoldRequest"] = cancelled_meanwhile
    assert (await ana.ask(stake=100).last()).state == pb.TICKET_STATE_CANCELLED
    assert (await ana.coins(), list(await ana.tickets())) == ((GRANT, 0), [])


async def test_an_opening_that_arrives_after_its_abort_opens_nothing(lobby, patience):
    patience(0)
    ana, ben, cy = await lobby.guests(3)
    late = Late()

    async def only_the_first_is_late(request, call):
        return await (late(request, call) if len(lobby.plans) == 1 else call())

    lobby.faults = {"OpenRequest": only_the_first_is_late, "AbortRequest": never_arrives}
    streams = [await each.queue(**DOMINO) for each in (ana, ben)]
    await eventually(lambda: is_aborting(lobby))
    patience(3_600_000)  # the next table is to open, however many tries it takes
    error = await error_of(cy.queue("hearts"))
    assert (error.reason, error.retry_after) == ("OVERLOADED", 1)

    lobby.faults["AbortRequest"] = answer_is_lost  # so that only the event tells of it
    table_id = await one_table(streams)
    assert list((await late.calls[0]()).states) == [table_pb2.OPEN_STATE_ABORTED]
    aborted, opened = lobby.plans.values()
    assert opened.table_id == table_id
    assert [seat.match_number for seat in (*aborted.seats, *opened.seats)] == [1, 1, 2, 2]
    assert {seat.hold_id for seat in aborted.seats} == {seat.hold_id for seat in opened.seats}
    assert await ana.coins() == (GRANT - 100, 100)
    assert (await cy.queue("hearts")).ticket.state == pb.TICKET_STATE_WAITING


@on_sqlite
async def test_an_abort_that_comes_second_seats_the_players_and_a_refused_plan_refunds_them(lobby, patience):
    patience(0)
    ana, ben, cy, di = await lobby.guests(4)

    async def opens_unheard(request, call):
        async def is_opened():
            return list((await call()).states) == [table_pb2.OPEN_STATE_OPENED]

        await answer_is_lost(request, lambda: eventually(is_opened))

    lobby.faults["OpenRequest"] = opens_unheard
    assert [await lobby.seat([ana, ben], **DOMINO)] == list(lobby.plans)
    patience(3_600_000)

    async def of_an_unknown_game(request, call):
        request.plans[0].game = "newer-game"
        return await call()

    lobby.faults["OpenRequest"] = of_an_unknown_game
    for stream in [each.ask(**DOMINO) for each in (cy, di)]:
        ticket = await stream.last()
        assert (ticket.state, ticket.cancel_reason) == (pb.TICKET_STATE_CANCELLED, "TABLE_REFUSED")
    await becomes(cy.coins, (GRANT, 0))
    assert await ana.coins() == (GRANT - 100, 100)


@on_sqlite
async def test_a_full_table_service_turns_joins_away_and_lets_the_waiting_cancel(store):
    async with serving(store, limits={"live_tables": 1}) as lobby:
        ana, ben, cy, di = await lobby.guests(4)
        taken = await ana.ask("solitaire").table()
        streams = [await each.queue(**DOMINO) for each in (ben, cy)]
        await eventually(lambda: is_stalled(lobby))
        assert await reason_of(di.queue(**DOMINO)) == "OVERLOADED"

        retrying = lobby.system.client(Role.PLAYER, ben.player_id)
        assert (await retrying.cancel(streams[0].ticket.id)).state == pb.TICKET_STATE_CANCELLED
        await becomes(ben.coins, (GRANT, 0))
        await lobby.void(taken)
        assert await one_table([streams[1], di.ask(**DOMINO)])
        assert await cy.coins() == (GRANT - 100, 100)
