import pytest

from tapete.games.v1.tricks_pb2 import MarriageDeclared, TrumpCardShown
from tapete_rules.pieces.cards import SPANISH
from tapete_rules.testing import dealt, play, refusal, told
from tests.rules.families.tricks.positions import (
    choices,
    facing,
    lines,
    objection,
    points_by_code,
    position,
    random_deals,
    scores,
)
from tests.rules.positions import play_cards


def tute(*hands, **details):
    return position("tute", *hands, trump="o", **details)


def last_trick(**details):
    """Seat 0 takes it, for 11 and 10."""
    match = tute("1c", "2c", "4c", "5c", **details)
    play_cards(match, "1c 2c 4c 5c")
    return match


def test_all_forty_cards_are_dealt_and_the_dealers_last_sets_trumps():
    match = dealt("tute", *(" ".join(SPANISH[seat::4]) for seat in range(4)))
    view = match.view(None)
    assert (list(view.hand_sizes), view.trump_card, view.trump) == ([10] * 4, "12b", "b")
    assert "12b" in match.view(3).hand
    assert match.waiting_for() == [0]


@pytest.mark.parametrize(
    ("trick", "hand", "allowed", "code"),
    [
        pytest.param("12c", "2c 1c 2o", "2c 1c", "must_follow_suit", id="follows, with no duty to beat"),
        pytest.param("1c", "2o 3b", "2o", "must_trump", id="trumps when it cannot follow"),
        pytest.param("1c 12o", "2o 1o 3b", "2o 1o", "must_trump", id="may undertrump"),
        pytest.param("1c 1o", "2o 3b", "2o", "must_trump", id="trumps even when it must lose"),
        pytest.param("1c 2c", "2o 3b", "2o", "must_trump", id="trumps its partner's ace"),
    ],
)
def test_a_seat(trick, hand, allowed, code):
    match = facing("tute", trump="o", trick=trick, hand=hand)
    assert (choices(match), objection(match, f"play {hand.split()[-1]}")) == (allowed, code)


def test_a_seat_that_can_neither_follow_nor_trump_plays_anything():
    assert choices(facing("tute", trump="o", trick="1c", hand="2e 3b")) == "2e 3b"


@pytest.mark.parametrize(
    ("trick", "hand", "allowed", "code"),
    [
        pytest.param("12c", "1c 2c", "1c", "must_beat", id="beats when following"),
        pytest.param("12c 2c", "1c 4c", "1c", "must_beat", id="beats its partner too"),
        pytest.param("12o", "1o 2o", "1o", "must_beat", id="beats a trump lead"),
        pytest.param("1c", "2c 3c 2o", "2c 3c", "must_follow_suit", id="follows when it cannot beat"),
        pytest.param("12c 2o", "1c 2c 4o", "1c 2c", "must_follow_suit", id="follows low once trumped"),
        pytest.param("1c", "2o 1o 3b", "2o 1o", "must_trump", id="trumps"),
        pytest.param("1c 12o", "1o 3b 2o", "1o", "must_overtrump", id="overtrumps"),
    ],
)
def test_with_must_beat_a_seat(trick, hand, allowed, code):
    match = facing("tute", trump="o", trick=trick, hand=hand, must_beat=True)
    assert (choices(match), objection(match, f"play {hand.split()[-1]}")) == (allowed, code)


def test_with_must_beat_a_seat_that_cannot_overtrump_plays_anything():
    assert choices(facing("tute", trump="o", trick="1c 1o", hand="2o 3b", must_beat=True)) == "2o 3b"


@pytest.mark.parametrize(("suit", "points"), [("o", 40), ("c", 20)])
def test_a_king_and_knight_score_forty_in_trumps_and_otherwise_twenty(suit, points):
    match = tute(f"12{suit} 11{suit}")
    clock = match.clock()
    declared = MarriageDeclared(seat=0, suit=suit, cards=[f"12{suit}", f"11{suit}"], points=points)
    assert told(play(match, f"declare {suit}"), 1, MarriageDeclared) == [declared]
    assert (scores(match), list(match.view(1).declarations)) == ([points, 0, points, 0], [declared])
    assert (match.waiting_for(), match.clock()) == ([0], clock)


def test_a_king_and_jack_are_no_marriage():
    assert objection(tute("12c 10c"), "declare c") == "not_in_hand"


def test_nobody_declares_in_the_first_trick():
    assert objection(tute("12c 11c", tricks=(0, 0, 0, 0)), "declare c") == "must_win_trick"


def test_both_partners_of_the_winning_pair_declare_on_their_turns_and_no_opponent_does():
    match = tute("12c 11c 2b", "12o 11o 4b", "12e 11e 5b", "6b", tricks=(1, 1, 0, 0))
    assert refusal(match, 2, "declare e") == "not_your_turn"
    play(match, "declare c", "play 2b")
    assert objection(match, "declare o") == "must_win_trick"
    play(match, "play 4b", "declare e")
    assert scores(match) == [40, 0, 40, 0]


def test_a_second_marriage_waits_for_another_trick_and_a_suit_is_declared_once():
    match = tute("12c 11c 12e 11e 1b", "2b 2o", "4b 4o", "5b 5o")
    play(match, "declare c")
    assert objection(match, "declare e") == "one_declaration"
    play_cards(match, "1b 2b 4b 5b")
    assert objection(match, "declare c") == "already_declared"
    play(match, "declare e")
    assert scores(match)[0] == 20 + 11 + 20


def test_a_marriage_is_lost_once_one_of_its_cards_is_played():
    match = tute("12c 11c 2e", "2c 2o", "4c 4o", "5c 5o")
    play_cards(match, "12c 2c 4c 5c")
    assert objection(match, "declare c") == "not_in_hand"


@pytest.mark.parametrize("rank", [12, 11])
def test_four_kings_or_four_knights_win_at_once_whatever_the_score(rank):
    match = tute(f"{rank}o {rank}c {rank}e {rank}b", totals=(30, 100), points=(0, 40))
    play(match, "declare tute")
    assert (match.outcome().winners, match.outcome().scores) == ((0, 2), (30, 140, 30, 140))
    assert (match.view(1).tute.seat, lines(match, 0)["tute"]) == (0, 0)


@pytest.mark.parametrize("hand", ["10o 10c 10e 10b", "12o 12c 12e 11b"])
def test_nothing_else_is_a_tute(hand):
    assert objection(tute(hand), "declare tute") == "no_tute"


def test_a_tute_needs_a_trick_and_is_the_seats_one_declaration():
    hand = "12o 12c 12e 12b 11c"
    assert objection(tute(hand, tricks=(0, 0, 0, 0)), "declare tute") == "must_win_trick"
    match = tute(hand)
    play(match, "declare c")
    assert objection(match, "declare tute") == "one_declaration"


@pytest.mark.parametrize(("hand", "best"), [("12c 11c 12b 11b", "b"), ("12o 12c 12e 12b 11b", "tute")])
def test_a_late_seat_makes_its_best_declaration(hand, best):
    assert position("tute", hand, trump="b").default_move(0) == f"declare {best}"


def test_the_last_trick_earns_ten_and_totals_run_on_into_a_new_deal():
    match = tute("1c", "2c", "4c", "5c", points=(79, 30))
    steps = play_cards(match, "1c 2c 4c 5c")
    assert lines(match, 0) == {"cards": 90, "last_trick": 10}
    assert (match.outcome(), scores(match), match.waiting_for()) == (None, [100, 30, 100, 30], [1])
    assert told(steps, None, TrumpCardShown) == [TrumpCardShown(card=match.view(0).hand[-1])]


def test_the_last_trick_of_one_deal_allows_no_declaration_in_the_next():
    match = tute("2c", "1c", "4c", "5c")
    play_cards(match, "2c 1c 4c 5c")
    match.deal.hands[1][:] = ["12c", "11c"]
    assert refusal(match, 1, "declare c") == "must_win_trick"


def test_passing_101_in_mid_deal_ends_nothing():
    match = tute("12o 11o", totals=(100, 30))
    play(match, "declare o")
    assert match.outcome() is None


@pytest.mark.parametrize(
    ("points", "winners"),
    [
        pytest.param((80, 29), (0, 2), id="101 wins"),
        pytest.param((80, 102), (1, 3), id="of two past 101 the higher wins"),
        pytest.param((89, 110), (0, 2), id="of two level the last trick wins"),
    ],
)
def test_when_a_deal_ends(points, winners):
    assert last_trick(points=points).outcome().winners == winners


@pytest.mark.parametrize("must_beat", [False, True])
def test_a_deal_holds_130_points_before_declarations(must_beat):
    deals = [points_by_code(deal.lines) for deal in random_deals("tute", 30, {"must_beat": must_beat})]
    assert {(deal["cards"], deal["last_trick"]) for deal in deals if "tute" not in deal} == {(120, 10)}
