"""What may follow what in a log."""

import pytest

from tapete_log.faults import LogFault
from tapete_log.replay import replay
from tapete_log.results import match_ended
from tapete_log.table_log import TableLog
from tapete_rules import IllegalMove
from tests.log.tables import OPENED, READY_MS, SECRET, finished, move, on_turn, opened, opening, seed, started

NOT_READY = {"by": "house", "why": "not_ready"}
BY_OLGA = {"by": "olga", "why": "a complaint"}


def refused(log, *entry):
    """The code, once it is seen that nothing was logged."""
    before = list(log.entries)
    with pytest.raises((IllegalMove, LogFault)) as refusal:
        log.append(*entry)
    assert log.entries == before
    return refusal.value.code


def late_turns(log, seat, count):
    """The others move, and this seat lets its clock run out."""
    for _ in range(count):
        while on_turn(log) != seat:
            move(log)
        turn = log.turn_seq
        while log.turn_seq == turn:
            log.append(log.deadline, "late", seat)


def test_a_seat_is_ready_once_with_the_seed_that_it_committed_to():
    log = opened()
    assert refused(log, OPENED, "ready", 0, seed(1)) == refused(log, OPENED, "ready", 0, "") == "wrong_seed"
    assert refused(log, OPENED, "ready", 0, f" {seed(0)}") == "wrong_seed"
    log.append(OPENED, "ready", 0, seed(0))
    assert refused(log, OPENED, "ready", 0, seed(0)) == "ready_too_late"
    assert refused(log, OPENED, "move", 0, "play 1o") == "not_started"
    assert refused(log, OPENED + READY_MS, "start") == "bad_entry"


def test_a_table_is_voided_as_not_ready_only_at_its_deadline_or_when_a_seat_has_left():
    log = opened()
    assert refused(log, OPENED + READY_MS - 1, "void", -1, NOT_READY) == "early_timeout"
    assert log.append(OPENED + READY_MS, "void", -1, NOT_READY).data["payout"]["seats"] == [100] * 4
    log = opened()
    log.append(OPENED, "left", 2)
    assert log.append(OPENED, "void", -1, NOT_READY).kind == "void"
    assert refused(started(), OPENED + 10**6, "void", -1, NOT_READY) == "bad_entry"


def test_a_room_starts_at_its_deadline_without_a_missing_seed():
    log = opened("bingo60", (1, 1))
    log.append(OPENED, "ready", 0, seed(0))
    assert refused(log, OPENED + READY_MS - 1, "start") == "early_timeout"
    log.append(OPENED + READY_MS, "start")
    assert log.match.view(0).cards != started("bingo60", (1, 1)).match.view(0).cards
    assert refused(log, log.deadline - 1, "house") == "early_timeout"
    assert log.append(log.deadline, "house").data.startswith("ball ")


def test_each_turn_sets_a_deadline_scaled_by_the_tables_clock():
    assert started().last.deadline == OPENED + 20_000
    log = started(clock_percent=25)
    assert (
        log.append(OPENED + 700, "move", on_turn(log), log.match.default_move(on_turn(log))).deadline
        == OPENED + 5_700
    )


def test_time_never_runs_back_and_a_move_is_logged_in_its_one_spelling():
    log = started()
    legal = log.match.legal_moves(on_turn(log))[0]
    entry = log.append(OPENED - 5, "move", on_turn(log), f"  {legal.upper()} ")
    assert (entry.at, entry.data) == (OPENED, legal)


def test_the_house_moves_only_for_the_seat_that_is_late():
    log = started()
    seat, default = on_turn(log), log.match.default_move(on_turn(log))
    assert refused(log, log.deadline - 1, "late", seat) == "early_timeout"
    assert refused(log, log.deadline, "late", (seat + 1) % 4) == "not_late"
    assert refused(log, log.deadline, "auto", seat) == "not_away"
    assert refused(log, log.deadline, "house") == "bad_entry"
    assert log.append(log.deadline, "late", seat).data == default


def test_three_late_turns_in_a_row_send_a_seat_away_until_it_comes_back():
    log = started()
    late_turns(log, 0, 2)
    assert refused(log, log.last.at, "away", 0) == "not_away"
    while on_turn(log) != 0:
        move(log)
    move(log)
    late_turns(log, 0, 2)
    assert refused(log, log.last.at, "away", 0) == "not_away"
    late_turns(log, 0, 1)
    log.append(log.last.at, "away", 0)
    assert refused(log, log.last.at, "move", 0, "swap") == "away"
    log.append(log.last.at, "back", 0)
    assert refused(log, log.last.at, "back", 0) == "bad_entry"
    assert refused(log, log.last.at, "away", 0) == "not_away"


def test_a_seat_that_left_is_played_on_and_paid_nothing():
    log = started()
    for seat in (0, 1):
        log.append(OPENED, "left", seat)
    assert refused(log, OPENED, "move", 0, "swap") == refused(log, OPENED, "left", 0) == "left"
    seats = match_ended(finished(log)).seats
    assert [(seat.left, seat.paid) for seat in seats[:2]] == [(True, 0)] * 2
    assert seats[2].paid + seats[3].paid == 380


def test_a_match_ends_when_its_game_does_and_then_cannot_be_voided():
    log = started()
    assert refused(log, OPENED, "end") == "wrong_outcome"
    assert refused(log, OPENED, "void", -1, {"by": "olga"}) == "bad_entry"
    while not log.match.outcome():
        move(log)
    assert refused(log, OPENED, "void", -1, BY_OLGA) == "bad_entry"
    end = log.append(OPENED, "end").data
    assert (end["secret"], end["scores"][0] + end["scores"][1]) == (SECRET.hex(), 120)
    assert refused(log, OPENED, "void", -1, BY_OLGA) == "match_over"


def test_a_void_in_blackjack_returns_the_bets_of_the_unfinished_round():
    log = started("blackjack", (500, 700), stake=10)
    log.append(OPENED, "move", 0, "bet 50")
    assert log.append(OPENED, "void", -1, BY_OLGA).data["payout"]["seats"] == [500, 700]


def test_a_call_jackpot_is_won_only_by_an_eligible_seat_at_a_public_table():
    def jackpot_winners(eligible=True, **terms):
        log = started("bingo60", (1, 1), options={"jackpot_call": 60}, **terms)
        for seat in (0, 1):
            log.opening.seats[seat].eligible = eligible
            log.append(OPENED, "move", seat, "auto on")
        return sum(seat.jackpot_winner for seat in match_ended(finished(log)).seats)

    assert jackpot_winners() > 0
    assert jackpot_winners(eligible=False) == jackpot_winners(private=True) == jackpot_winners(stake=0) == 0


def test_an_abort_is_a_whole_log_that_holds_and_pays_nothing():
    log = TableLog("t", SECRET, opening().model_copy(update={"game": "poker"}), OPENED, abort=True)
    result = match_ended(replay("t", log.entries))
    assert [(seat.match_number, seat.held, seat.paid) for seat in result.seats] == [(1, 0, 0)] * 4
    assert refused(log, OPENED, "ready", 0, seed(0)) == "match_over"


@pytest.mark.parametrize(
    ("kind", "seat"), [("open", -1), ("dance", 0), ("ready", 4), ("ready", -1), ("start", 0)]
)
def test_an_entry_of_no_such_kind_or_seat(kind, seat):
    assert refused(opened(), OPENED, kind, seat, "") == "bad_entry"
