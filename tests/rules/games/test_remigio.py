import pytest

from tapete_rules import GAMES
from tapete_rules.testing import dealt, play, refusal, seeded
from tests.rules.families.melds.closing import about_to_close, closed, melds_of, score_lines, throw_back

NO_JOKER = "2c 3c 4c 5c 9c 9d 9h jh qh kh"
FIVE = "4s 5s 6s 7s 8s 10d jd qd 2d 3h"  # five points unmelded


def close(*hands, **position):
    return closed("remigio", *hands, card="ks", **position)


def test_two_to_six_seats_get_ten_of_108_cards_each_and_one_is_turned_up():
    table = seeded("remigio", 6, 0).view(None).table
    assert GAMES["remigio"].seats == (2, 3, 4, 5, 6)
    assert (list(table.hand_sizes), table.discards, table.stock) == ([10] * 6, 1, 47)


@pytest.mark.parametrize(
    ("hand", "melds", "points"),
    [
        pytest.param("7c 7c 7d", ["7c 7c 7d"], 0, id="suits repeat in a set"),
        pytest.param("7c 7c 7d 7d 7h 7s", ["7c 7c 7d 7d 7h 7s"], 0, id="a set may be long"),
        pytest.param("ac 2c 3c", ["ac 2c 3c"], 0, id="ace low"),
        pytest.param("qc kc ac", ["qc kc ac"], 0, id="ace high"),
        pytest.param("kc ac 2c", [], 13, id="but not both, and an ace counts 1"),
        pytest.param("ac ac 2c 3c qc kc", ["ac 2c 3c", "qc kc ac"], 0, id="two aces, one at each end"),
        pytest.param("5c 6c 6c 7c", ["5c 6c 7c"], 6, id="no twins in a run"),
        pytest.param("5c jk jk 8c", ["5c jk jk 8c"], 0, id="jokers side by side"),
        pytest.param("5c jk jk", ["5c jk jk"], 0, id="one natural card is enough"),
        pytest.param("jk jk jk", [], 60, id="but one is needed, and a joker counts 20"),
        pytest.param("jc qd kh 10s 9c", [], 49, id="figures count 10"),
    ],
)
def test_what_melds_and_what_the_rest_counts(hand, melds, points):
    match = seeded("remigio", 2, 0)
    match.deal.hands[0][:] = hand.split()
    best = match.view(0).best_melds
    assert (melds_of(best), best.points) == (melds, points)


@pytest.mark.parametrize(
    ("hand", "code", "times"),
    [
        ("2c 3c 4c 5c 9c 9d jk jh qh kh", "plain", 1),
        (NO_JOKER, "no_joker", 2),
        ("2c 3c 4c 5c 9c 10c jk qc kc ac", "flush", 3),
        ("2c 2c 5c 5c 8c 8c jc jc kc jk", "flush", 3),
        ("2c 2c 4c 5c 7c 8c 10c jc kc kc", "flush_no_joker", 4),
        ("qc kc ac 2c 3c 4c 5c 6c 7c 8c", "flush_no_joker", 4),
        ("2c 3c 4c 5c jk 7c 8c 9c 10c jk", "straight_flush", 5),
        ("ac 2c 3c 4c 5c 6c 7c 8c 9c 10c", "straight_flush_no_joker", 6),
        ("5c 6c 7c 8c 9c 10c jc qc kc ac", "straight_flush_no_joker", 6),
        ("9c 9c 9d 9d 9h 9h 9s jk jk jk", "ten_of_a_rank", 10),
    ],
)
def test_the_closer_adds_nothing_and_the_best_multiplier_applies_to_the_others(hand, code, times):
    match = close(hand, FIVE)
    assert (match.elimination.scores, match.view(None).last_showdown.closing) == ([0, 5 * times], code)


def test_a_score_is_itemised():
    assert score_lines(close(NO_JOKER, FIVE)) == [
        (0, "no_joker", 0),
        (1, "unmelded", 5),
        (1, "multiplied", 5),
    ]


def test_a_joker_thrown_to_close_does_not_count_against_the_closer():
    match = about_to_close("remigio", NO_JOKER, FIVE, card="jk")
    assert {"close jk", "close 2c"} <= set(match.legal_moves(0))
    assert match.default_move(0) == "close jk"
    match.play(0, "close jk")
    assert match.elimination.scores == [0, 10]


@pytest.mark.parametrize("hand", ["2c 3c 4c ad 9c 9d 9h jh qh kh", "2c 2c 4c 5c 7c 8c 10c jc kc kd"])
def test_nine_melded_or_nine_of_a_suit_do_not_close(hand):
    assert refusal(about_to_close("remigio", hand, FIVE, card="ks"), 0, "close ks") == "must_meld_to_close"


def test_a_seat_may_close_on_its_first_turn():
    match = dealt("remigio", NO_JOKER, FIVE, then="2s ks")
    play(match, "draw stock", "close ks")
    assert match.elimination.scores == [0, 10]


def test_there_are_no_lay_offs():
    assert close(NO_JOKER, "4s 5s 6s 7s 8s 10d jd qd 6c 9h").elimination.scores == [0, 30]


@pytest.mark.parametrize("card", ["2c", "jk"])
def test_the_twin_of_a_card_taken_from_the_discards_cannot_go_back_either(card):
    match = dealt("remigio", "2c jk 5d 8h jc kd 4h 7c 9d as", FIVE, then=card)
    play(match, "draw discard")
    assert refusal(match, 0, f"discard {card}") == "must_keep_taken_card"


def test_an_unclosed_deal_is_not_multiplied():
    match = dealt("remigio", NO_JOKER, FIVE)
    throw_back(match, 200)
    assert match.elimination.scores == [0, 5]


@pytest.mark.parametrize(("options", "limit"), [({}, 100), ({"limit": 30}, 30)])
def test_a_seat_is_out_over_the_limit_and_not_on_it(options, limit):
    assert close(NO_JOKER, FIVE, scores=[0, limit - 10], **options).outcome() is None
    assert close(NO_JOKER, FIVE, scores=[0, limit - 9], **options).outcome().winners == (0,)


def test_nobody_rejoins():
    match = close(NO_JOKER, FIVE, FIVE, scores=[0, 95, 0])
    view = match.view(1)
    assert (list(view.standing.out), list(view.table.hand_sizes)) == ([1], [10, 0, 10])
    assert refusal(match, 1, "rejoin") == "unreadable"


def test_if_an_unclosed_deal_takes_everyone_over_the_lowest_total_wins():
    match = dealt("remigio", "2c 3c 4c 9c 9d 9h jh qh kh 7d", FIVE)
    match.elimination.scores = [96, 99]
    throw_back(match, 200)
    assert (match.outcome().winners, match.outcome().scores) == ((0,), (103, 104))
