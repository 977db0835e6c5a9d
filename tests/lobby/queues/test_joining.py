import asyncio
import hashlib
from collections import Counter

from grpc import StatusCode

from tapete.v1 import lobby_pb2 as pb
from tapete.v1 import table_pb2
from tapete_lobby.storage import schema
from tapete_runtime.auth.tokens import Role
from tests.lobby.running_lobby import (
    GRANT,
    becomes,
    error_of,
    lobby_beside,
    never_arrives,
    on_postgresql,
    on_sqlite,
    reason_of,
    serving,
)


async def test_four_players_are_staked_seated_and_free_to_join_again_before_any_event(lobby):
    players = await lobby.guests(4)
    lobby.stop_events()
    seed_hash = hashlib.sha256(b"sixteen bytes or more").digest()
    first = await lobby.seat(players, stake=100, seed_hash=seed_hash)
    assert [await each.coins() for each in players] == [(GRANT - 100, 100)] * 4
    (ticket,) = await players[0].tickets()
    assert (ticket.state, ticket.table_id) == (pb.TICKET_STATE_SEATED, first)

    error = await error_of(players[0].ask(stake=0).last())
    assert (error.code, error.reason) == (StatusCode.FAILED_PRECONDITION, "ALREADY_SEATED")
    assert error.metadata == {"ticket_id": ticket.id, "table_id": first}
    assert await reason_of(players[0].cancel(ticket.id)) == "TICKET_SEATED"

    await lobby.void(first)
    assert not await players[0].tickets()
    second = await lobby.seat(players, stake=100)
    for table_id, number, hashed in ((first, 1, seed_hash), (second, 2, b"")):
        plan = lobby.plans[table_id]
        assert {(seat.player_id, seat.match_number, seat.seed_hash) for seat in plan.seats} == {
            (each.player_id, number, hashed) for each in players
        }
        assert (plan.stake, plan.rake, plan.private) == (100, 500, False)
        assert all(seat.jackpot_eligible for seat in plan.seats)

    await players[0].act(second, ready=table_pb2.Ready())
    await players[0].act(second, leave=table_pb2.Leave())
    assert await players[0].ask("simon").table()


async def test_a_repeated_request_attends_one_ticket_and_a_cancel_gives_the_stake_back(lobby):
    ana, ben = await lobby.guests(2)
    streams = await asyncio.gather(*(ana.queue(stake=500, request_id="r1") for _ in range(3)))
    (ticket_id,) = {each.ticket.id for each in streams}
    assert await ana.coins() == (GRANT - 500, 500)
    other = await ben.queue(stake=500, request_id="r1")
    assert other.ticket.id != ticket_id
    assert (await error_of(ana.ask(stake=500).last())).metadata == {"ticket_id": ticket_id, "table_id": ""}
    for call in (ben.cancel(ticket_id), ben.attend(ticket_id).last()):
        assert await reason_of(call) == "UNKNOWN_TICKET"

    for _ in range(2):
        assert (await ana.cancel(ticket_id)).state == pb.TICKET_STATE_CANCELLED
        assert await ana.coins() == (GRANT, 0)
    for stream in (*streams, ana.ask(stake=500, request_id="r1"), ana.attend(ticket_id)):
        ticket = await stream.last()
        assert (ticket.id, ticket.state) == (ticket_id, pb.TICKET_STATE_CANCELLED)
    assert await ana.coins() == (GRANT, 0)


@on_sqlite
async def test_each_bad_request_has_its_reason_and_costs_nothing(store):
    settings = {"money": {"starting_grant": 499}, "games": {"hearts": {"offered": False}}}
    async with serving(store, **settings) as lobby:
        ana = await lobby.guest()
        for game, fields, expected in [
            ("poker", {}, "UNKNOWN_GAME"),
            ("bris\0ca", {}, "UNKNOWN_GAME"),
            ("hearts", {}, "GAME_NOT_OFFERED"),
            ("brisca", {"stake": 7}, "STAKE_NOT_OFFERED"),
            ("brisca", {"stake": -100}, "STAKE_NOT_OFFERED"),
            ("solitaire", {"stake": 100}, "STAKE_NOT_OFFERED"),
            ("memory", {"stake": 100}, "STAKE_NOT_OFFERED"),
            ("brisca", {"stake": 500, "request_id": "dear"}, "INSUFFICIENT_COINS"),
            ("brisca", {"stake": 500, "request_id": "dear"}, "INSUFFICIENT_COINS"),
            ("bingo90", {"stake": 500, "entry": 4}, "INSUFFICIENT_COINS"),
            ("brisca", {"seats": 3}, "seats"),
            ("bingo90", {"entry": 5}, "entry"),
            ("bingo90", {"entry": -1}, "entry"),
            ("blackjack", {"stake": 100, "entry": 2**62}, "entry"),
            ("brisca", {"seed_hash": b"short"}, "seed_hash"),
            ("brisca", {"request_id": "x" * 65}, "request_id"),
            ("brisca", {"requeue_table_id": "a\0"}, "requeue_table_id"),
            ("brisca", {"bots": 9}, "bots"),
            ("brisca", {"stake": 100, "bots": pb.BOTS_NOW}, "stake"),
            ("brisca", {"partner_id": ana.player_id}, "partner_id"),
            ("domino", {"partner_id": "ben"}, "partner_id"),
        ]:
            error = await error_of(ana.ask(game, **fields).last())
            assert error.metadata.get("field", error.reason) == expected, (game, fields)
            assert not error.is_passing
        assert await reason_of(lobby.caller(Role.PLAYER, "nobody").ask().last()) == "UNKNOWN_PLAYER"
        assert (list(await ana.tickets()), await ana.coins()) == ([], (499, 0))
        await ana.queue("bingo90", stake=100, entry=4, request_id="x" * 64)
        assert await ana.coins() == (99, 400)


async def crowd_joins(lobbies):
    """Each of 18 players can pay one stake, and asks for a seat three times at once."""
    players = await lobbies[0].guests(18)
    streams = [
        (player, lobbies[(number + attempt) % len(lobbies)].same(player).ask(stake=2000))
        for number, player in enumerate(players)
        for attempt in range(3)
    ]
    firsts = await asyncio.gather(*(stream.next() for _, stream in streams), return_exceptions=True)
    assert Counter(getattr(each, "reason", "ticket") for each in firsts) == {
        "ticket": 18,
        "ALREADY_SEATED": 36,
    }

    async def stages():
        return Counter(row.stage for row in await lobbies[0].rows(schema.tickets))

    await becomes(stages, {4: 16, 2: 2})
    tickets = {player.player_id: (await player.tickets())[0] for player in players}
    assert [await each.coins() for each in players] == [(500, 2000)] * 18
    table_ids = {ticket.table_id for ticket in tickets.values()} - {""}
    assert len(table_ids) == 4
    for table_id in table_ids:
        watched = await players[0].watch(table_id)
        seated = sorted(seat.player_id for seat in watched.info.seats)
        assert seated == sorted(player for player, ticket in tickets.items() if ticket.table_id == table_id)
    for player, stream in streams:
        if stream.ticket and tickets[player.player_id].table_id:
            assert await stream.table() == tickets[player.player_id].table_id


@on_sqlite
async def test_concurrent_joins_never_overdraw_seat_twice_or_overfill(store):
    async with serving(store, money={"starting_grant": 2500}) as lobby:
        await crowd_joins([lobby])


@on_postgresql
async def test_nor_do_they_through_two_replicas(store):
    async with (
        serving(store, money={"starting_grant": 2500}) as lobby,
        lobby_beside(store, lobby.system) as other,
    ):
        await crowd_joins([lobby, other])
        ana = await lobby.guest()
        waiting = await ana.queue("hearts", stake=100)
        await other.same(ana).cancel(waiting.ticket.id)
        assert (await waiting.last()).state == pb.TICKET_STATE_CANCELLED


@on_sqlite
async def test_joins_past_the_limit_of_waiting_tickets_are_told_when_to_retry(store):
    async with serving(store, limits={"waiting_tickets": 2}) as lobby:
        ana, ben, cy = await lobby.guests(3)
        first, _ = await ana.queue(request_id="r"), await ben.queue("hearts")
        error = await error_of(cy.queue())
        assert (error.reason, error.retry_after) == ("OVERLOADED", 1)
        assert error.metadata == {"limit": "waiting_tickets", "value": "2"}
        assert (await ana.queue(request_id="r")).ticket.id == first.ticket.id
        await ana.cancel(first.ticket.id)
        assert (await cy.queue()).ticket.state == pb.TICKET_STATE_WAITING


@on_sqlite
async def test_a_seat_stands_while_the_table_service_cannot_be_asked(lobby):
    ana = await lobby.guest()
    table_id = await ana.ask("solitaire").table()
    lobby.faults["CheckTablesRequest"] = never_arrives
    assert await reason_of(ana.queue()) == "OVERLOADED"
    assert [ticket.table_id for ticket in await ana.tickets()] == [table_id]


@on_sqlite
async def test_a_player_whose_last_coins_are_on_their_way_back_can_join_again(store):
    async with serving(store, money={"starting_grant": 100}) as lobby:
        ana = await lobby.guest()
        first = await ana.join("blackjack", 100, seats=1)

        async def voided_but_not_yet_paid(request, call):
            del lobby.faults["CheckTablesRequest"]
            return table_pb2.CheckTablesResponse(ended_table_ids=[first.id])

        async def paid_just_too_late(request, call):
            del lobby.faults["HoldRequest"]
            refused = await call()
            assert refused.results[0].reason == "INSUFFICIENT_COINS"
            await lobby.void(first.id)
            return refused

        lobby.faults = {"CheckTablesRequest": voided_but_not_yet_paid, "HoldRequest": paid_just_too_late}
        second = await ana.join("blackjack", 100, seats=1)
        assert (second.id != first.id, await ana.coins()) == (True, (0, 100))
        await lobby.void(second.id)
        assert await reason_of(ana.join("blackjack", 500)) == "INSUFFICIENT_COINS"


@on_sqlite
async def test_a_stream_is_told_to_call_again_when_its_replica_stops(lobby):
    waiting = await (await lobby.guest()).queue()
    lobby.runtime.stopping.set()
    await asyncio.gather(*(step() for step in lobby.runtime.before_stop))
    error = await error_of(waiting.last())
    assert (error.reason, error.is_passing) == ("SERVER_STOPPING", True)
