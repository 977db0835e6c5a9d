"""Tables at which no person is playing any more."""

import asyncio

import pytest

from tapete.v1 import events_pb2
from tapete.v1 import table_pb2 as pb
from tapete_audit import audit
from tapete_client import verify
from tapete_runtime.limits.budget import Budget
from tapete_table.match.house import Act
from testkit.harness import eventually, tapete
from tests.table.opened_tables import (
    act,
    inspected,
    log_of,
    news,
    open_table,
    plan,
    players_of,
    registry_of,
    sit_down,
    table_service,
)


@pytest.fixture
async def system(sqlite_store):
    async with table_service(sqlite_store) as system:
        yield system


@pytest.mark.parametrize("game", ["brisca", "blackjack", "bingo90"])
async def test_a_table_of_bots_is_voided_as_its_last_person_leaves(system, game):
    planned = plan(game, 4, bots=2)
    first, last = await sit_down(system, planned)
    await first.leave()
    assert (await inspected(system, planned)).phase == pb.PHASE_PLAYING
    await last.leave()
    *_, left, void = await log_of(system, planned)
    assert (left["kind"], void["kind"], void["data"]["by"], void["data"]["why"]) == (
        "left",
        "void",
        "house",
        "deserted",
    )
    await verify(players_of(system, planned)[1], last)
    assert not registry_of(system).runners


async def test_a_room_of_bots_is_voided_even_before_it_starts(system):
    planned = plan("bingo90", 4, bots=3)
    await open_table(system, planned)
    await act(players_of(system, planned)[0], planned, leave=pb.Leave())
    assert [entry["kind"] for entry in await log_of(system, planned)] == ["open", "left", "void"]


async def test_a_table_of_bots_is_voided_when_the_rules_send_its_person_off(sqlite_store):
    """Blackjack cashes out a seat that misses three rounds."""
    planned = plan("blackjack", 2, bots=1, clock_percent=1)
    async with table_service(sqlite_store, clocks={"bot_delay": 0}) as system:
        (table,) = await sit_down(system, planned)
        await table.play(lambda view, legal: None)
        assert [entry["kind"] for entry in await log_of(system, planned)][-2:] == ["left", "void"]


async def test_a_deserted_table_of_bots_is_in_the_history_and_passes_the_audit(sqlite_store, tmp_path):
    async with tapete(sqlite_store) as system:
        player = await system.guest()
        table = await player.join("brisca", bots=True)
        await table.leave()

        async def listed():
            return [match async for match in player.matches()]

        (match,) = await eventually(listed)
        assert (match.table_id, match.kind, match.void_reason) == (
            table.id,
            events_pb2.END_KIND_VOIDED,
            "deserted",
        )
        assert not audit([await system.export(tmp_path / "export")]).findings


class NotingBudget(Budget):
    """Notes each charge, and each time that it is asked how long to wait."""

    def __init__(self):
        self.events = []

    def charge(self, seconds):
        assert seconds > 0
        self.events.append("charged")

    def wait(self):
        self.events.append("waited")
        return 0


async def test_a_deserted_staked_match_is_played_out_for_the_wallet_at_its_last_leavers_cost(system):
    planned = plan(stake=100, clock_percent=10)
    await sit_down(system, planned)
    runner = registry_of(system).runners[planned.table_id]
    runner.payer = NotingBudget()
    for seat in range(4):
        runner.append(Act("left", seat))
    await eventually(lambda: not registry_of(system).runners)
    log = await log_of(system, planned)
    ended = (await news(system))[f"ended:{planned.table_id}:wallet"].match_ended
    assert (ended.kind, ended.seats[0].score + ended.seats[1].score) == (events_pb2.END_KIND_FINISHED, 120)
    assert [seat.forfeit for seat in ended.seats] == [0, 0, 0, 400]
    moves = sum(entry["kind"] == "auto" for entry in log)
    assert moves >= 40  # the cards, and perhaps a swap
    assert runner.payer.events == ["waited", "charged"] * moves


async def test_bots_think_at_the_cost_of_the_person_who_sits_with_them(sqlite_store):
    planned = plan("dobble", 2, bots=1)
    async with table_service(sqlite_store, clocks={"bot_delay": 0}) as system:
        await open_table(system, planned)
        runner = registry_of(system).runners[planned.table_id]
        runner.payer = NotingBudget()
        runner.append(Act("ready", 0))
        await eventually(lambda: any(entry.kind == "move" for entry in runner.log.entries))
        assert runner.payer.events[:2] == ["waited", "charged"]


async def deserted(system, planned):
    """The same player is in the first seat of each, and is the last to leave."""
    planned.seats[0].player_id = "ana"
    if (state := await open_table(system, planned)) == pb.OPEN_STATE_OPENED:
        runner = registry_of(system).runners[planned.table_id]
        for kind in ("ready", "left"):
            for seat in reversed(range(len(planned.seats))):
                runner.append(Act(kind, seat))
        await runner.committed()
    return state


async def test_the_house_plays_out_eight_unstaked_matches_for_one_deserter_even_after_a_restart(sqlite_store):
    plans = [plan("solitaire", 1) for _ in range(9)]
    async with table_service(sqlite_store) as system:
        await asyncio.gather(*(deserted(system, planned) for planned in plans[:8]))
    async with table_service(sqlite_store) as system:
        await deserted(system, plans[8])
        assert [(await inspected(system, each)).ending.void_reason for each in plans] == [""] * 8 + [
            "deserted"
        ]


async def test_a_deserter_of_32_staked_matches_gets_no_private_table_and_none_is_voided(system):
    states = [await deserted(system, plan("dobble", 2, stake=1, private=True)) for _ in range(33)]
    assert states == [pb.OPEN_STATE_OPENED] * 32 + [pb.OPEN_STATE_ABORTED]
    assert len(registry_of(system).runners) == 32
