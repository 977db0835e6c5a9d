"""What an update has for an app that draws it."""

import asyncio

import pytest

from tapete_client import expand, spell
from tapete_table.match.runner import MatchRunner
from testkit.harness import eventually
from tests.table.opened_tables import (
    inspected,
    log_of,
    on_turn,
    open_table,
    plan,
    players_of,
    registry_of,
    sit_down,
    table_service,
    void,
)


@pytest.fixture
async def system(sqlite_store):
    async with table_service(sqlite_store) as system:
        yield system


async def test_only_a_client_that_asks_gets_structured_moves_and_they_are_enough(system):
    planned = plan("hearts")
    await open_table(system, planned)
    asker, *others = players_of(system, planned)
    asker.structured_moves = True
    tables = await asyncio.gather(*(player.resume(planned.table_id) for player in (asker, *others)))
    (passing,) = tables[0].latest.structured_moves
    assert list(expand(passing)) == list(tables[0].latest.legal_moves)
    assert tables[1].latest.legal_moves
    assert not tables[1].latest.structured_moves
    again = await asker.resume(planned.table_id)
    (passing,) = again.latest.structured_moves
    await again.move(spell(passing, again.view.hand[:3]))
    assert (len(again.view.hand), list(again.latest.structured_moves)) == (10, [])


async def test_bingos_prizes_are_given_in_coins(system):
    planned = plan("bingo90", 3, stake=100, rake=500, jackpot_share=200)
    await open_table(system, planned)
    table = (await inspected(system, planned)).table
    assert table.prize_coins == 279  # 300, less 15 and 6
    assert [(prize.name, prize.coins) for prize in table.prizes] == [
        ("line", 41),
        ("double_line", 69),
        ("bingo", 167),
    ]
    banked = plan("blackjack", 2, stake=1000)
    await open_table(system, banked)
    assert (await inspected(system, banked)).table.prize_coins == 0


async def play_cards(tables, count):
    for _ in range(count):
        table = await on_turn(tables)
        await table.move(f"play {table.view.hand[0]}")
    return (await on_turn(tables)).latest


@pytest.mark.parametrize(("percent", "look_ms"), [(100, 1500), (50, 750), (300, 1500)])
async def test_the_time_to_look_at_a_trick_is_added_to_the_deadline_and_not_logged(
    system, server_clock, percent, look_ms
):
    server_clock.stop()
    planned, turn_ms = plan(clock_percent=percent), 200 * percent
    tables = await sit_down(system, planned)
    third, fourth = await play_cards(tables, 3), await play_cards(tables, 1)
    server_clock.advance(0.5)
    lead = await play_cards(tables, 1)
    await void(system, planned)
    log = await log_of(system, planned)
    told = [(each.look_ms, each.turn_ms, each.deadline_ms - each.time_ms) for each in (third, fourth, lead)]
    assert told == [
        (0, turn_ms, turn_ms),
        (look_ms, turn_ms, turn_ms + look_ms),
        (0, turn_ms, turn_ms + look_ms - 500),  # a quick lead takes none of it from the next seat
    ]
    assert log[fourth.seq - 1]["deadline"] == fourth.time_ms + turn_ms


async def test_nobody_is_late_until_the_time_to_look_has_passed_too(system, server_clock):
    server_clock.stop()
    planned = plan()
    won = await play_cards(await sit_down(system, planned), 4)
    runner = registry_of(system).runners[planned.table_id]
    for seconds, last in ((20, "move"), (1.499, "move"), (0.001, "late")):
        server_clock.advance(seconds)
        runner._time_out()
        assert (runner.log.last.kind, runner.log.last.seq > won.seq) == (last, last == "late")


async def test_house_bots_wait_out_the_time_to_look(sqlite_store, server_clock, monkeypatch):
    server_clock.stop()
    waits, after = [], MatchRunner._after

    def noted(runner, *args):
        timer = after(runner, *args)
        waits.append(
            (runner.log.match.view(None).tricks_won, timer.when() - asyncio.get_running_loop().time())
        )
        return timer

    monkeypatch.setattr(MatchRunner, "_after", noted)
    async with table_service(sqlite_store, clocks={"bot_delay": 0.001}) as system:
        (table,) = await sit_down(system, plan(bots=3))
        await eventually(lambda: 0 in table.latest.waiting_for)
        await table.move(f"play {table.view.hand[0]}")
        await eventually(lambda: sum(waits[-1][0]))
    assert all(seconds < 0.1 for tricks, seconds in waits if not sum(tricks))
    assert next(seconds for tricks, seconds in waits if sum(tricks)) == pytest.approx(1.5, abs=0.5)
