"""A finished match, told again."""

import asyncio
from contextlib import aclosing

import pytest

from tapete.v1 import table_pb2 as pb
from tapete_runtime.auth.tokens import Role
from tapete_table.storage import log_store
from testkit.harness import refusal
from tests.table.opened_tables import log_of, open_table, plan, players_of, sit_down, table_service, void


@pytest.fixture
async def system(store):
    async with table_service(store) as system:
        yield system


async def replay(client, planned, **asked):
    return [response async for response in client.replay(planned.table_id, **asked)]


async def updates_in_play(table):
    told = []
    async for update in table.updates():
        told.append(update)
        if table.seat in update.waiting_for and update.phase == pb.PHASE_PLAYING:
            await table.move(f"play {update.view.brisca.hand[0]}")
    return [update for update in told if update.HasField("view") and not update.HasField("table")]


def timeless(updates):
    """A table adds to the deadlines that it logs."""
    for update in updates:
        update.ClearField("deadline_ms")
    return {update.seq: update for update in updates}


async def test_a_replay_is_what_a_seat_saw_and_with_open_hands_what_all_saw(system):
    planned = plan(seats=2, stake=100, rules_version=2)
    tables = await sit_down(system, planned, structured_moves=True)
    seen = list(map(timeless, await asyncio.gather(*map(updates_in_play, tables))))
    player, _ = players_of(system, planned, structured_moves=True)

    for seat, asked in ((0, {}), (1, {"seat": 1})):
        first, *rest = await replay(player, planned, **asked)
        assert (first.update.seq, first.update.table.your_seat, len(first.people)) == (1, seat, 2)
        assert timeless([each.update for each in rest if each.update.HasField("view")]) == seen[seat]
        assert {each.update.seq: each.move.move for each in rest if each.HasField("move")} == tables[
            seat
        ].confirmed
        assert not any(each.views or each.people for each in rest)

    opened = await replay(player, planned, open_hands=True)
    assert [each.update.seq for each in opened] == [entry["seq"] for entry in await log_of(system, planned)]
    for each in opened[3:]:
        assert dict(each.views) == {seat: seen[seat][each.update.seq].view for seat in (0, 1)}
    drawn = [event.common.drew for each in opened for event in each.update.events if event.common.drew.count]
    assert sum(len(drew.pieces) for drew in drawn) == 34  # all but the two hands that were dealt
    assert sum(each.HasField("move") for each in opened) == 40

    request = pb.ReplayRequest(
        table_id=planned.table_id, open_hands=True, structured_moves=True, after_seq=20
    )
    resumed = [each async for each in player.once(player.table.Replay, request)]
    assert [(each.update, each.move) for each in resumed] == [
        (each.update, each.move) for each in opened[20:]
    ]

    audited = await replay(system.client(Role.AUDITOR), planned)
    assert not audited[0].update.table.HasField("your_seat")
    assert not any(each.update.view.brisca.hand or each.HasField("move") for each in audited)
    assert audited[-1].update.ending == tables[0].ending


async def test_each_bad_request_is_refused_for_its_own_reason(system, monkeypatch):
    planned = plan()
    await sit_down(system, planned)
    player, stranger = players_of(system, planned)[0], system.client(Role.PLAYER, "stranger")
    assert await refusal(replay(player, planned, open_hands=True)) == ("FAILED_PRECONDITION", "MATCH_IN_PLAY")
    await void(system, planned)
    assert await refusal(replay(stranger, planned)) == ("PERMISSION_DENIED", "NOT_SEATED")
    assert await refusal(replay(player, plan())) == ("NOT_FOUND", "UNKNOWN_TABLE")
    for seat in (-1, 4):
        assert await refusal(replay(player, planned, seat=seat)) == ("INVALID_ARGUMENT", "INVALID_FIELD")
    ahead = pb.ReplayRequest(table_id=planned.table_id, after_seq=99)
    async with aclosing(player.once(player.table.Replay, ahead)) as responses:
        assert await refusal(anext(responses)) == ("OUT_OF_RANGE", "UNKNOWN_SEQ")
    stored = log_store._entry
    monkeypatch.setattr(log_store, "_entry", lambda row: stored(row)._replace(hash="damaged"))
    assert await refusal(replay(player, planned)) == ("FAILED_PRECONDITION", "TABLE_SET_ASIDE")


async def test_a_table_that_never_opened_is_one_update(system):
    planned = plan()
    planned.game = "no-such-game"
    assert await open_table(system, planned) == pb.OPEN_STATE_ABORTED
    (player, *_) = players_of(system, planned, people=True)
    (only,) = await replay(player, planned)
    assert only.update.phase == pb.PHASE_OVER
    assert len((await player.resume(planned.table_id)).people) == 4
