import random

import pytest

from tapete_log.jackpots.streaks import Streaks, Tally, Waiting, waiting_of
from tapete_log.rulings import FIRST_RULINGS, RULINGS
from tests.streak_cases import (
    CASES,
    CHANGED_CASES,
    WIN,
    awards_by_the_rule_book,
    not_ready,
    numbered,
    orders_of,
    play,
    random_history,
)


def stored_and_read(streaks):
    return Streaks(
        [Tally.model_validate_json(tally.model_dump_json()) for tally in streaks.tallies.values()],
        [Waiting.model_validate_json(result.stored()) for result in streaks.waiting.values()],
    )


def count(matches, rulings=FIRST_RULINGS, *, restarting=False):
    streaks, awards = Streaks(), {}
    for match in matches:
        for result, players in streaks.arrive(waiting_of(match, rulings)):
            assert result.table not in awards
            awards[result.table] = "".join(players)
        if restarting:
            streaks = stored_and_read(streaks)
    return streaks, awards


def wins(streaks, player, pool="domino:100"):
    return len(streaks.tally(player).streaks.get(pool, []))


@pytest.mark.parametrize(("rulings", "pool"), [(FIRST_RULINGS, "domino:100"), (RULINGS, "domino:100/2")])
@pytest.mark.parametrize("name", CASES)
def test_a_streak_is_the_same_in_any_order_and_across_restarts(name, rulings, pool):
    history, expected, wins_left = CASES[name]
    for order in orders_of(numbered(history)):
        streaks, awards = count(order, rulings, restarting=True)
        assert (awards, wins(streaks, "a", pool), streaks.waiting) == (expected, wins_left, {})


@pytest.mark.parametrize("name", CHANGED_CASES)
def test_dodges_and_seat_counts_in_any_order_and_across_restarts(name):
    history, expected, wins_left = CHANGED_CASES[name]
    matches = numbered(history)
    for order in orders_of(matches) + [
        random.Random(seed).sample(matches, len(matches)) for seed in range(20)
    ]:
        streaks, awards = count(order, RULINGS, restarting=True)
        assert (awards, wins(streaks, "a", "domino:100/2"), streaks.waiting) == (expected, wins_left, {})


def test_the_first_rulings_know_neither_dodges_nor_seat_counts():
    matches = numbered([WIN] * 4 + [not_ready(left="a"), play("a", "bcd")])
    assert count(matches, FIRST_RULINGS)[1] == {"t6": "a"}
    assert "dodgers" not in waiting_of(matches[4], FIRST_RULINGS).stored()


def test_the_four_seat_streak_inherits_the_wins_from_before_the_upgrade():
    *before, of_two, of_four = numbered([WIN] * 5 + [play("a", "bcd")])
    streaks, _ = count(before, FIRST_RULINGS)
    assert streaks.arrive(waiting_of(of_two, RULINGS)) == []
    ((result, champions),) = streaks.arrive(waiting_of(of_four, RULINGS))
    assert (result.pool, champions, wins(streaks, "a", "domino:100/2")) == ("domino:100", ["a"], 1)


@pytest.mark.parametrize("rulings", [FIRST_RULINGS, RULINGS])
def test_any_order_of_arrival_gives_the_rule_books_winners(rulings):
    shared = 0
    for seed in range(60):
        chance = random.Random(seed)
        matches = random_history(chance, 80)
        expected = awards_by_the_rule_book(matches, by_seat_count=rulings == RULINGS)
        streaks, awards = count(chance.sample(matches, len(matches)), rulings)
        assert {table: set(players) for table, players in awards.items()} == expected
        assert (streaks.tallies, streaks.waiting) == (count(matches, rulings)[0].tallies, {})
        shared += sum(len(players) > 1 for players in expected.values())
    assert shared > 5


def test_five_wins_wait_for_a_late_result_that_may_be_a_loss():
    *wins_so_far, late, last = numbered([WIN] * 4 + [play("b", "a"), WIN])
    streaks, awards = count([*wins_so_far, last])
    assert (awards, wins(streaks, "a"), list(streaks.waiting)) == ({}, 4, ["t6"])
    assert streaks.arrive(waiting_of(late, FIRST_RULINGS)) == []


def test_a_missing_result_holds_up_only_its_own_players():
    _missing, *rest = numbered([play("x", "y"), play("x", "a"), play("ay", "bc")] + [play("a", "x")] * 4)
    streaks, awards = count(rest)
    assert awards == {"t7": "a"}
    assert {player: streaks.tally(player).counted for player in "abxy"} == {"a": 6, "b": 1, "x": 0, "y": 0}


def test_a_late_win_keeps_its_opponents_though_they_have_been_counted():
    late, *rest = numbered([play("a", "x", game="brisca"), play("a", "bcd")])
    streaks, _ = count([*rest, late], restarting=True)
    assert streaks.tally("a").streaks == {"domino:100": [["b", "c", "d"]]}


@pytest.mark.parametrize("place", [0, 2], ids=["counted", "waiting"])
def test_a_match_number_cannot_be_used_twice(place):
    matches = numbered([WIN] * 3)
    streaks, _ = count([matches[0], matches[2]])
    before = stored_and_read(streaks)
    matches[place].table_id = "another"
    with pytest.raises(ValueError, match=f"two matches with the number {place + 1}"):
        streaks.arrive(waiting_of(matches[place], FIRST_RULINGS))
    assert (streaks.tallies, streaks.waiting) == (before.tallies, before.waiting)
