"""`tapete admin tournament`, against a `tapete up` of its own."""

import shlex
from datetime import UTC, datetime

import pytest

from tapete_cli.admin import times
from tapete_cli.admin.times import duration, seconds_in, time_in
from tapete_commands.output import sentence_for
from tapete_runtime.clock import now_ms
from tests.docs.pages import blocks
from tests.operations.test_admin import admin  # noqa: F401


@pytest.fixture
def operator(admin):  # noqa: F811
    return admin


def utc(*fields):
    return round(datetime(*fields, tzinfo=UTC).timestamp() * 1000)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("20:00", (2031, 6, 15, 20)),
        ("12:00", (2031, 6, 16, 12)),
        ("13:30+02:00", (2031, 6, 16, 11, 30)),
        ("2031-07-01T20:00", (2031, 7, 1, 20)),
        ("2031-07-01 20:00:00Z", (2031, 7, 1, 20)),
        ("2031-07-01T20:00-05:00", (2031, 7, 2, 1)),
    ],
)
def test_a_time_typed_at_noon(monkeypatch, typed, meant):
    monkeypatch.setattr(times, "now_ms", lambda: utc(2031, 6, 15, 12))
    assert time_in(typed) == utc(*meant)


@pytest.mark.parametrize(("typed", "seconds"), [("45s", 45), ("1h30m", 5400), ("7d", 604_800)])
def test_a_length_of_time_is_shown_as_it_is_typed(typed, seconds):
    assert (seconds_in(typed), duration(seconds)) == (seconds, typed)


def test_a_tournament_is_created_entered_shown_and_cancelled(operator):
    before = now_ms()
    made = operator(
        "tournament create cup knockout brisca --in 10m --entry 100 --rake 2.5 --prizes 50,37.5%,12.5 --added 40"
        " --seats 4 --most 8 --call 1m30s --option as_a_pair=true --name Copa --why fun --json"
    )
    assert before - 1000 <= int(made["terms"].pop("starts_ms")) - 600_000 <= now_ms()
    assert made["terms"] == {
        "name": "Copa",
        "kind": "TOURNAMENT_KIND_KNOCKOUT",
        "game": "brisca",
        "seats": 4,
        "entry": "100",
        "rake": 250,
        "prizes": [5000, 3750, 1250],
        "added": "40",
        "fewest_entrants": 4,
        "most_entrants": 8,
        "seconds": 0,
        "call_seconds": 90,
        "options": {"as_a_pair": "1"},
        "linked_only": False,
    }
    assert operator.last_change() == ("ana", "create tournament", "cup", "fun")

    async def enter(system):
        player = await system.guest()
        await player.set_display_name("Ben")
        await player.tournaments.enter("cup")
        return player.player_id

    player = operator.with_clients(enter)
    shown = operator("tournament show cup")
    assert all(text in shown for text in (player, "Ben", "Prizes: 50%, 37.5%, 12.5% of 138 coins."))
    assert operator("tournament show cup --json")["standings"][0]["player_ids"] == [player]
    assert "cup" in operator("tournament list --game brisca")
    assert operator("tournament list --game tute --json") == []

    assert "Entries refunded: 1." in operator("tournament cancel cup --why rain")
    assert "called off" in operator("tournament list --over")
    assert "cup" not in operator("tournament list")


def test_a_schedule_is_made_listed_and_stopped(operator):
    said = operator("tournament schedule night arena domino --in 1h --lasts 30m --every 1d --why fun")
    assert "every 1d" in said
    assert "night-1" in operator("tournament schedules")
    (schedule,) = operator("tournament schedules --json")
    assert (schedule["every_seconds"], schedule["terms"]["seconds"]) == (86_400, 1800)
    operator("tournament stop-schedule night --why enough")
    assert operator("tournament schedules --json") == []


def test_the_manuals_commands_run_as_they_are_written(operator):
    for line in (
        blocks("tournaments.md", "sh").replace(" cup ", " copa ").replace(" cup\n", " copa\n").splitlines()
    ):
        operator("", *shlex.split(line)[2:])
    for name in ("nightly", "quick"):
        assert f"{name}-1" in operator("tournament list")
        operator(f"tournament stop-schedule {name} --why done")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("create x knockout brisca", "A knockout needs a start"),
        ("create x arena brisca --in 1m", "An arena needs --lasts"),
        ("create x league brisca --most 4", "knockout"),
        ("create x knockout brisca --in 10", "with its unit"),
        ("create x knockout brisca --in 1m --at 20:00", "not both"),
        ("create x knockout brisca --at tomorrow", "give a time such as"),
        ("create x knockout brisca --at 2001-01-01", "between now and a year"),
        ("create x knockout brisca --most 4 --prizes 50,30", "add up to 80%"),
        ("create x knockout brisca --most 4 --prizes 30,70", "no larger than the one before"),
        ("create x knockout brisca --most 4 --rake 500", "not a percentage"),
        ("create x knockout brisca --most 4 --entry 1.000", "1000, not 1.000"),
        ("create x knockout brisca --most 4 --option jokers", "NAME=VALUE"),
        ("create x knockout brisca --most 4 --option jokers=2", "jokers"),
        ("create x knockout bingo90 --most 4", "has no tournaments"),
        ("schedule x knockout brisca --in 1m", "Give --every"),
        ("cancel x", "no such tournament"),
    ],
)
def test_a_mistake_is_explained(operator, line, said):
    done = operator.attempt(f"tournament {line} --why fun")
    assert done.exit_code != 0
    assert said in done.output + sentence_for(done.exception)
