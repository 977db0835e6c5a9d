import asyncio

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete.v1.events_pb2 import END_KIND_VOIDED, MatchEnded, SeatResult
from tapete_lobby.queues import seating, ticket_service
from tapete_lobby.storage import schema
from tapete_runtime.clock import now_ms
from testkit.harness import eventually
from tests.lobby.running_lobby import (
    GRANT,
    becomes,
    lobby_beside,
    on_postgresql,
    on_sqlite,
    one_table,
    serving,
)
from tests.money import event_of


@on_postgresql
async def test_a_ticket_lives_while_a_stream_on_any_replica_attends_it_but_not_for_ever(
    store, monkeypatch, server_clock
):
    server_clock.stop()
    monkeypatch.setattr(ticket_service, "HEARTBEAT_S", 0.1)
    clocks = {"ticket": 0.8}
    async with (
        serving(store, clocks=clocks) as lobby,
        lobby_beside(store, lobby.system, clocks=clocks) as other,
    ):
        ana, ben = await lobby.guests(2)
        anas = await ana.queue(stake=100)
        moved = other.same(ana).attend(anas.ticket.id)
        assert await moved.next() == await moved.next() == anas.ticket
        anas.stream.cancel()
        bens = await ben.queue(stake=100)
        bens.stream.cancel()

        async def is_renewed():
            """For 0.8 s, and the 0.2 s until the next renewal."""
            rows = await lobby.rows(schema.tickets)
            return (ana.player_id, now_ms() + 1000) in [(row.player, row.attended_until) for row in rows]

        async def only_ben_is_refunded():
            return await eventually(is_renewed) and await ben.coins() == (GRANT, 0)

        await server_clock.advance_until(only_ben_is_refunded, step=0.5)
        assert (await ben.attend(bens.ticket.id).last()).state == pb.TICKET_STATE_EXPIRED
        assert [ticket.id for ticket in await ana.tickets()] == [anas.ticket.id]

        monkeypatch.setattr(seating, "LONGEST_QUEUE_MS", 500)
        server_clock.resume()
        assert (await moved.last()).state == pb.TICKET_STATE_EXPIRED
        await becomes(ana.coins, (GRANT, 0))


@on_sqlite
async def test_time_starts_short_tables_rooms_and_bots(store, server_clock):
    server_clock.stop()
    async with serving(store, clocks={"short_start": 0.3, "countdown": 0.6, "bots_after": 0.3}) as lobby:
        ana, ben, cy, di, ed = await lobby.guests(5)
        alone = ana.ask("blackjack", stake=500)
        with_bots = ben.ask("hearts", stake=500, bots=pb.BOTS_AFTER_WAIT)
        room = [await cy.queue("bingo75", stake=100, entry=3)]
        assert room[0].ticket.starts_ms == 0
        (listed,) = [each for each in await ed.rooms() if each.players]
        assert listed == pb.Room(game="bingo75", stake=100, players=1, entries=3)
        room.append(await di.queue("bingo75", stake=100))
        assert (await room[0].next()).starts_ms == room[1].ticket.starts_ms >= room[1].ticket.created_ms + 600
        server_clock.resume()

        assert [seat.entry for seat in lobby.plans[await alone.table()].seats] == [500]
        assert sorted(seat.entry for seat in lobby.plans[await one_table(room)].seats) == [1, 3]
        plan = lobby.plans[await with_bots.table()]
        assert (plan.stake, with_bots.ticket.stake) == (0, 0)
        assert sorted(lobby.seated_at(plan.table_id)) == ["", "", "", ben.player_id]
        assert not any(seat.hold_id or seat.match_number for seat in plan.seats)
        await becomes(ben.coins, (GRANT, 0))
        assert (await ana.coins(), await cy.coins()) == ((GRANT - 500, 500), (GRANT - 300, 300))

        free = await ed.ask("blackjack", bots=pb.BOTS_NOW).table()
        assert [seat.entry for seat in lobby.plans[free].seats] == [1000] * 4


@on_sqlite
async def test_a_seat_that_was_ready_keeps_its_place_when_another_never_came(store, server_clock):
    server_clock.stop()
    async with serving(store, clocks={"ready": 0.2, "grace": 0}) as lobby:
        lobby.stop_events()
        ana, ben, cy = await lobby.guests(3)
        table_id = await lobby.seat([ana, ben], "domino", seats=2)
        await ana.act(table_id, ready=table_pb2.Ready())
        server_clock.resume()
        await becomes(lambda: is_seated(ana), False)

        async def order():
            rows = sorted(await lobby.rows(schema.tickets), key=lambda row: row.queued_at)
            return [row.player for row in rows]

        streams = [await cy.queue("domino")]
        streams += [await each.queue("domino", requeue_table_id=table_id) for each in (ben, ana)]
        assert (await order())[2] == cy.player_id  # both are believed, until the event comes

        seats = [SeatResult(player_id=ana.player_id, ready=True), SeatResult(player_id=ben.player_id)]
        voided = MatchEnded(
            table_id=table_id, game="domino", kind=END_KIND_VOIDED, void_reason="not_ready", seats=seats
        )
        await lobby.runtime.consumer([event_of(voided)])
        expected = [each.player_id for each in (ana, cy, ben)]
        assert await order() == expected

        await asyncio.gather(ben.cancel(streams[1].ticket.id), ana.cancel(streams[2].ticket.id))
        streams += [await each.queue("domino", requeue_table_id=table_id) for each in (ben, ana)]
        assert await order() == expected


async def is_seated(player):
    return bool(await player.tickets())


@on_sqlite
async def test_stepping_the_wall_clock_neither_ends_a_wait_nor_stops_it(store, server_clock):
    server_clock.stop()
    async with serving(store, clocks={"ticket": 600, "countdown": 15}) as lobby:
        players = await lobby.guests(2)
        room = [await each.queue("bingo75", stake=100) for each in players]
        starts_ms = (await room[0].next()).starts_ms
        server_clock.step(3600)
        for stream in room:
            ticket = await stream.next()
            assert (ticket.state, ticket.starts_ms) == (pb.TICKET_STATE_WAITING, starts_ms + 3_600_000)
        server_clock.step(-7200)
        now_ms()
        server_clock.advance(16)
        server_clock.resume()
        assert await one_table(room)
