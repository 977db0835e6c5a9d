"""The steady clock, under a wall clock that is stepped."""

import pytest
from structlog.testing import capture_logs

from tapete_runtime import clock
from tapete_runtime.clock import go_on_from, last_leap, now_ms, postponed
from tapete_runtime.config.log_output import configure_logs
from tapete_runtime.config.settings import Settings

HOUR = 3600


@pytest.fixture
def start(server_clock):
    configure_logs(Settings(log_level="warning"))
    server_clock.stop()
    return now_ms()


def test_a_step_back_is_named_and_made_up_by_running_two_percent_slow(server_clock, start):
    with capture_logs() as lines:
        server_clock.step(-HOUR)
        assert now_ms() == start
        server_clock.advance(100)
        assert now_ms() == start + 98_000
        server_clock.advance(50 * HOUR)
        assert now_ms() == server_clock.time_ns() // 10**6
    assert [(line["event"], line["by_seconds"]) for line in lines] == [
        ("the machine's clock was stepped", -HOUR)
    ]


def test_a_small_correction_is_followed_in_silence_and_never_backwards(server_clock, start):
    with capture_logs() as lines:
        server_clock.step(0.2)
        assert now_ms() == start + 200
        server_clock.step(-0.1)
        assert now_ms() == start + 200
        server_clock.advance(10)
        assert now_ms() == start + 10_100
    assert (lines, last_leap()) == ([], None)


def test_a_step_forward_is_followed_and_postpones_only_what_it_leaps_over(server_clock, start):
    server_clock.step(HOUR)
    after = start + HOUR * 1000
    assert (now_ms(), last_leap()) == (after, (start, after))
    assert [postponed(due) for due in (start - 1, start + 5000, after + 1)] == [
        start - 1,
        after + 5000,
        after + 1,
    ]


def test_a_step_that_is_undone_is_no_leap(server_clock, start):
    for step in (-HOUR, HOUR):
        server_clock.step(step)
        assert (now_ms(), last_leap()) == (start, None)


def test_a_pause_between_two_readings_is_not_taken_for_a_step(server_clock, start, monkeypatch):
    read_wall = server_clock.time_ns

    def after_a_pause():
        server_clock.advance(5)
        return read_wall()

    with capture_logs() as lines:
        with monkeypatch.context() as patch:
            patch.setattr(server_clock, "time_ns", after_a_pause)
            now_ms()
        assert now_ms() == start + 5000
    assert lines == []


@pytest.mark.parametrize(
    ("ahead", "is_taken"), [(-1, False), (clock.MOST_BEHIND_MS, True), (clock.MOST_BEHIND_MS + 1, False)]
)
def test_it_goes_on_from_a_stored_time_up_to_a_day_ahead(start, ahead, is_taken):
    with capture_logs() as lines:
        go_on_from(start + ahead, "wallet")
    assert now_ms() == start + ahead * is_taken
    assert [line["store"] for line in lines] == ["wallet"] * (ahead > 0)
