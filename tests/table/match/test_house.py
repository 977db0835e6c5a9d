"""Clocks, absence, leaving and voiding."""

import asyncio

from tapete.v1 import events_pb2
from tapete.v1 import table_pb2 as pb
from tapete_cli.demo_players import play_as_bot
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually, refusal
from tests.table.opened_tables import (
    act,
    inspected,
    log_of,
    news,
    open_table,
    plan,
    players_of,
    sit_down,
    table_service,
    void,
)


async def to_the_end(table):
    return await table.play(lambda view, legal: None)


async def all_but_the_last_sit_down(system, planned, server_clock):
    """Their tables, once the wait for the last seat has run out. It cannot run out before they are ready."""
    server_clock.stop()
    await open_table(system, planned)
    *coming, _ = players_of(system, planned)
    sitting = asyncio.gather(*(player.resume(planned.table_id) for player in coming))

    async def are_ready():
        return list((await inspected(system, planned)).waiting_for) == [len(coming)]

    await eventually(are_ready)
    server_clock.resume()
    return await sitting


async def test_three_late_turns_make_a_seat_away_and_the_house_stops_waiting(store):
    planned = plan(bots=3, clock_percent=1)
    async with table_service(store, clocks={"bot_delay": 0}) as system:
        (table,) = await sit_down(system, planned)
        await to_the_end(table)
        log = await log_of(system, planned)
    own = [entry for entry in log if entry["seat"] == 0 and entry["data"] != "swap"]
    assert [entry["kind"] for entry in own] == ["ready", *["late"] * 3, "away", *["auto"] * 7]
    for late in own[1:4]:
        deadline = next(entry["deadline"] for entry in reversed(log[: late["seq"] - 1]) if entry["deadline"])
        assert late["at"] >= deadline


async def test_an_away_seat_is_back_when_its_player_is(store, server_clock):
    server_clock.stop()
    planned = plan("bingo90", 2, clock_percent=2)
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        tables[0].close()

        async def is_away():
            return (await inspected(system, planned)).table.seats[0].away

        await server_clock.advance_until(is_away, step=0.1)
        await players_of(system, planned)[0].resume(planned.table_id)
        assert not await is_away()


async def test_a_seat_that_has_left_is_played_by_the_house_and_its_share_goes_to_its_partner(store):
    planned = plan(stake=100)
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        await tables[0].leave()
        await tables[1].leave()
        assert (await act(players_of(system, planned)[0], planned, move="swap")).refusal.code == "left"
        lobby = system.client(Role.SERVICE)
        checked = await lobby.call(
            lobby.table.CheckTables, pb.CheckTablesRequest(table_ids=[planned.table_id, "x"])
        )
        await asyncio.gather(*map(play_as_bot, tables[2:]))
        told = await news(system)
    ending = tables[2].ending
    assert list(ending.paid) == {(0, 2): [0, 0, 400, 0], (1, 3): [0, 0, 0, 400]}.get(
        tuple(ending.winners), [0, 0, 200, 200]
    )
    assert [left.player_id for left in checked.left] == [seat.player_id for seat in planned.seats[:2]]
    assert (list(checked.ended_table_ids), list(checked.unknown_table_ids)) == ([], ["x"])
    assert told[f"left:{planned.table_id}:0:lobby"].seat_left.player_id == planned.seats[0].player_id


async def test_a_missed_ready_voids_the_match_and_refunds_it(store, server_clock):
    planned = plan(stake=100, ready_ms=1000)
    async with table_service(store) as system:
        tables = await all_but_the_last_sit_down(system, planned, server_clock)
        ended = (await news(system))[f"ended:{planned.table_id}:wallet"].match_ended
    assert {(table.ending.void_reason, tuple(table.ending.paid)) for table in tables} == {
        ("not_ready", (100,) * 4)
    }
    assert [seat.ready for seat in ended.seats] == [True, True, True, False]
    assert not any(table.latest.HasField("view") for table in tables)


async def test_bingo_goes_on_without_a_seat_that_never_came_and_marks_for_it(store, server_clock):
    planned = plan("bingo90", 2, stake=100, ready_ms=1000, clock_percent=1)
    async with table_service(store) as system:
        (idle,) = await all_but_the_last_sit_down(system, planned, server_clock)
        ending = await to_the_end(idle)
        log = await log_of(system, planned)
    marks = [entry for entry in log if entry["kind"] == "auto"]
    assert {entry["seat"] for entry in marks} == {1}
    assert 1 in ending.winners
    assert len(marks) == 15
    assert not set(idle.receipts) & {entry["seq"] for entry in marks}, (
        "another seat's marks are not broadcast"
    )


async def test_leaving_blackjack_cashes_out_at_once_and_a_void_refunds_the_last_round(store):
    planned = plan("blackjack", 3, stake=1000)
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        await tables[0].leave()

        def one_round_and_a_bet(view, legal):
            if view.round > 1:
                return None
            return next((move for move in ("bet 10", "stand", "decline") if move in legal), None)

        playing = [asyncio.create_task(table.play(one_round_and_a_bet)) for table in tables[1:]]
        await eventually(lambda: all(table.view.round == 2 for table in tables[1:]))
        chips = list(tables[1].view.scores)
        await tables[1].move("bet 100")
        cashed = (await news(system))[f"cashout:{planned.table_id}:0:wallet"].seat_cashed_out
        ending = await void(system, planned)
        await asyncio.gather(*playing)
    assert (cashed.held, cashed.paid) == (1000, 1000)
    assert list(ending.paid) == chips
    assert set(chips) <= {990, 1000, 1010, 1015}


async def test_a_void_is_logged_with_who_and_why_and_refused_after_another_end(store):
    planned = plan(stake=100, rake=500)
    async with table_service(store) as system:
        tables = await sit_down(system, planned)
        ending = await void(system, planned, "collusion")
        assert await void(system, planned, "collusion") == ending == await to_the_end(tables[0])
        assert await refusal(void(system, planned, "again")) == ("FAILED_PRECONDITION", "MATCH_OVER")
        assert await refusal(void(system, planned, " ")) == ("INVALID_ARGUMENT", "INVALID_FIELD")
        last = (await log_of(system, planned))[-1]
    assert (ending.kind, list(ending.paid)) == (events_pb2.END_KIND_VOIDED, [100] * 4)
    assert (last["kind"], last["data"]["by"], last["data"]["why"]) == ("void", "operator:test", "collusion")
