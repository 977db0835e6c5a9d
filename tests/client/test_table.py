"""A `Table` reconnects, resumes and repeats by itself."""

import asyncio
import time

import pytest

from tapete_client import MoveRefused
from testkit.harness import eventually
from tests.client.faults import link_to
from tests.table.opened_tables import act, make_moves, on_turn, plan, players_of, sit_down
from tests.transports import each_transport

pytestmark = each_transport


async def test_a_move_written_to_a_connection_that_has_just_broken_is_sent_again(system):
    async with link_to(system) as link:
        table = await on_turn(await sit_down(system, plan()))
        move = table.latest.legal_moves[0]
        cutting = asyncio.create_task(link.cut())
        await asyncio.sleep(0)
        time.sleep(0.3)  # noqa: ASYNC251 (gRPC's core sees the break, and the SDK has yet to hear of it)
        answer = await table.move(move)
        await cutting
    assert table.confirmed == {answer.seq: move}


async def test_a_move_whose_answer_is_lost_is_repeated_and_made_once(system, monkeypatch):
    async with link_to(system) as link:
        tables = await sit_down(system, plan())
        table, unheard = await on_turn(tables), []
        move, seq = table.latest.legal_moves[0], table.latest.seq
        with monkeypatch.context() as patch:
            patch.setattr(table, "_take", unheard.append)
            moving = asyncio.create_task(table.move(move))
            await eventually(lambda: any(response.HasField("answer") for response in unheard))
        await link.cut()
        assert (await moving).seq == seq + 1
        await make_moves(tables, 1)
    assert sorted(seq for table in tables for seq in table.confirmed) == [seq + 1, seq + 2]


async def test_across_broken_connections_each_entry_is_given_out_and_in_order(system):
    planned = plan()
    tables = await sit_down(system, planned)
    async with link_to(system) as link:
        watching = await players_of(system, plan())[0].watch(planned.table_id)
        start = watching.latest.seq
        for _ in range(2):
            await link.cut()
            await make_moves(tables, 3)
        await eventually(lambda: watching.latest.seq == start + 6)
        watching.close()
    with_news = [update.seq async for update in watching.updates() if not update.HasField("table")]
    assert with_news == list(range(start + 1, start + 7))


async def test_a_move_chosen_on_an_old_update_does_not_land_on_a_later_turn(system):
    planned = plan()
    tables = await sit_down(system, planned)
    table = await on_turn(tables)
    shown = await anext(turn async for turn in table.turns() if table.seat in turn.waiting_for)
    first, second, *_ = (move for move in shown.legal_moves if move.startswith("play"))
    await act(players_of(system, planned)[table.seat], planned, move=first)  # from another device
    await eventually(lambda: table.latest.seq > shown.seq)
    while (other := await on_turn(tables)) is not table:
        await other.move(other.latest.legal_moves[0])
    assert second in table.latest.legal_moves
    with pytest.raises(MoveRefused) as refused:
        await table.move(second)
    assert refused.value.code == "turn_gone"


async def test_play_raises_a_move_that_was_never_legal_and_ends_when_the_seat_leaves(system):
    table = await on_turn(await sit_down(system, plan()))
    with pytest.raises(MoveRefused) as refused:
        await table.play(lambda view, legal: "dance")
    assert (refused.value.code, table.confirmed) == ("unreadable", {})
    await table.leave()
    assert await table.play(lambda view, legal: None) is None
