"""What a table's end gives a tournament, an arena's points, and prizes."""

import pytest

from tapete.v1 import events_pb2 as events
from tapete_log.tournaments import steps
from tapete_log.tournaments.payments import payment_for, tournament_paid_by
from tapete_log.tournaments.standings import Standing, prizes_of, ranked
from tapete_log.tournaments.tables import result_of, table_id, tournament_of
from tests.log.tournaments.cups import ARENA, LASTS_MS, PAIRS, START, Cup, terms

READY, LATE, LEFT, BOT = {"ready": True}, {}, {"ready": True, "left": True}, {"bot": True, "ready": True}
FINISHED, VOIDED, ABORTED = events.END_KIND_FINISHED, events.END_KIND_VOIDED, events.END_KIND_ABORTED


@pytest.mark.parametrize(
    ("kind", "why", "seats", "absent"),
    [
        (FINISHED, "", [READY, LEFT, {"ready": True, "away": True}], [1]),
        (VOIDED, "not_ready", [READY, LATE, LATE], [1, 2]),
        (VOIDED, "not_ready", [LEFT, LATE, READY], [0]),  # the late one still had time
        (VOIDED, "an operator's words", [LEFT, READY], []),
        (VOIDED, "an operator's words", [LATE, READY], []),
        (VOIDED, "deserted", [LEFT, LEFT, BOT], [0, 1]),
        (ABORTED, "", [LATE, LATE], []),
    ],
)
def test_who_is_to_blame_for_how_a_table_ended(kind, why, seats, absent):
    result = result_of(events.MatchEnded(kind=kind, void_reason=why, seats=seats))
    assert (result.finished, result.absent) == (kind == FINISHED, absent)


@pytest.mark.parametrize("tournament", ["cup", "cup_1", "a-1_2_", "tournament_x_1"])
def test_a_tables_id_tells_its_tournament(tournament):
    assert tournament_of(table_id(tournament, 12)) == tournament
    assert tournament_of(f"x{table_id(tournament, 12)}") == ""


def points(cup):
    return {each.players[0]: each.points for each in cup.standings()}


def test_an_arena_gives_two_for_a_win_and_one_for_a_draw_and_no_rank_without_a_match():
    cup = Cup("abcd", prizes=[6000, 3000, 1000], **ARENA).start()
    cup.end_table(cup.seat("ab"), [0])
    cup.end_table(cup.seat("ab"), [0, 1])
    cup.end_table(cup.seat("cd"), finished=False)
    cup.enter("e")
    cup.end_table(cup.seat("ce"), [0, 1], absent=[0])
    assert points(cup) == {"a": 3, "e": 2, "b": 1, "c": 0, "d": 0}
    assert cup.finish().prizes == {"a": 300, "e": 150, "b": 50}
    assert cup.ranks() == {"a": 1, "e": 2, "b": 3, "c": 4, "d": 0}


def test_in_an_arena_for_pairs_each_scores_for_themselves():
    cup = Cup("abcd", **ARENA, **PAIRS).start()
    cup.end_table(cup.seat("abcd"), [0, 2])
    cup.end_table(cup.seat("acbd"), [0, 2], absent=[0])
    cup.end_table(cup.seat("abcd"), [0, 1, 2, 3])
    assert points(cup) == {"a": 3, "b": 3, "c": 3, "d": 1}


def test_a_match_that_began_in_time_counts_however_late_it_ends():
    cup = Cup("ab", **ARENA).start()
    table, cup.at = cup.seat("ab"), START + 2 * LASTS_MS
    assert not cup.is_done(cup.at)
    cup.end_table(table, [1])
    assert cup.finish().prizes == {"b": 200}


def test_an_arena_in_which_no_match_was_finished_is_called_off():
    assert Cup("ab", **ARENA).start().finish().why == steps.UNPLAYED


@pytest.mark.parametrize(
    ("merits", "shares", "coins", "prizes"),
    [
        ([3, 2, 1], [7000, 3000], 1000, [700, 300, 0]),
        ([3, 3, 1], [5000, 3000, 2000], 1000, [400, 400, 200]),
        ([3, 1, 1], [7000, 3000], 1000, [700, 150, 150]),
        ([1, 1, 1], [10_000], 100, [33, 33, 33]),
        ([2, 1, None], [5000, 3000, 2000], 1000, [625, 375, 0]),
        ([1, 1, 1], [10_000], 2, [0, 0, 0]),
    ],
)
def test_those_who_are_level_split_their_places_prizes(merits, shares, coins, prizes):
    standings = ranked(Standing((who,), merit and (merit,)) for who, merit in zip("abc", merits, strict=True))
    due = {who: prize for who, prize in zip("abc", prizes, strict=True) if prize}
    assert prizes_of(standings, shares, coins) == due


def test_rake_is_taken_from_the_entries_alone_and_rounds_down():
    cup = terms(entry=33, rake=500, added=1000)
    assert (cup.rake_on(3), cup.prize_coins(3)) == (4, 1095)


def test_the_coins_that_each_step_moves():
    def moved(step, **entries):
        payment = payment_for("cup", 7, step, entries)
        return payment and (tournament_paid_by(payment.key), payment.postings)

    entered = steps.Entered(at=0, player="a", partner="", hold="h")
    assert moved(entered, a=10) == ("", {"held": -10, "tournament:cup": 10})
    refund = "cup", {"tournament:cup": -20, "player:a": 10, "player:b": 10}
    assert moved(steps.CalledOff(at=0, by="olga", why="rain"), a=10, b=10) == refund
    assert moved(steps.Withdrawn(at=0, player="a", hold="")) is None
    # Of the 5 that the house adds, 1 is lost in rounding and stays with it.
    end = steps.Finished(at=0, barred=[], prizes={"a": 11, "b": 11}, rake=2, added=5)
    postings = {"tournament:cup": -20, "rake": 2, "house": -4, "player:a": 11, "player:b": 11}
    assert moved(end, a=10, b=10) == ("cup", postings)
