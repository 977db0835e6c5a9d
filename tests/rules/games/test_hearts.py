import pytest

from tapete.games.v1.hearts_pb2 import HeartsCardsChosen, HeartsCardsPassed
from tapete_rules.pieces.cards import FRENCH
from tapete_rules.testing import dealt, play, refusal, seeded, told
from tests.rules.families.tricks.positions import (
    choices,
    facing,
    lines,
    objection,
    position,
    random_deals,
    scores,
    trick_winner,
)
from tests.rules.positions import play_cards

FIRST_TRICK = (0, 0, 0, 0)
PASSES = ("pass 2c 3c 4c", "pass 2d 3d 4d", "pass 2h 3h 4h", "pass 2s 3s 4s")


def a_suit_each():
    return dealt("hearts", *(" ".join(FRENCH[start : start + 13]) for start in range(0, 52, 13)))


def last_trick(**details):
    """Seat 0 takes it, with the queen of spades and a heart."""
    match = position("hearts", "ac", "qs", "2h", "2d", **details)
    play_cards(match, "ac qs 2h 2d")
    return match


def test_all_seats_pass_at_once_on_one_clock():
    match = a_suit_each()
    clock = match.clock()
    assert (match.waiting_for(), len(match.legal_moves(2))) == ([0, 1, 2, 3], 13 * 12 * 11 // 6)
    assert match.play(2, "pass 4h 2h 3h")[0].move == "pass 2h 3h 4h"
    assert (match.waiting_for(), match.clock(), match.default_move(2)) == ([0, 1, 3], clock, None)
    assert refusal(match, 2, "pass 5h 6h 7h") == "already_passed"


@pytest.mark.parametrize(
    ("move", "code"),
    [
        ("pass 2c 3c", "must_pass_three"),
        ("pass 2c 3c 4c 5c", "must_pass_three"),
        ("pass 2c 2c 3c", "must_pass_three"),
        ("pass 2c 3c 2d", "not_in_hand"),
        ("play 2c", "not_now"),
    ],
)
def test_a_pass_is_three_different_cards_of_the_hand(move, code):
    assert objection(a_suit_each(), move) == code


def test_a_seat_sees_what_it_gets_only_when_all_have_passed():
    match = a_suit_each()
    steps = play(match, *PASSES[:3])
    assert [list(chosen.cards) for chosen in told(steps, 1, HeartsCardsChosen)] == [
        [],
        ["2d", "3d", "4d"],
        [],
    ]
    assert (len(match.view(1).hand), list(match.view(1).received)) == (10, [])
    steps = play(match, PASSES[3])
    assert [event.giver for event in told(steps, 1, HeartsCardsPassed) if event.cards] == [0, 1]
    assert not any(event.cards for event in told(steps, None, HeartsCardsPassed))
    assert list(match.view(1).received) == match.view(1).hand[10:] == ["2c", "3c", "4c"]


def test_deals_pass_to_the_next_seat_the_previous_the_opposite_nobody_and_round_again():
    match, receivers = seeded("hearts", 4, 0), []
    for deal in range(1, 6):
        cards = match.default_move(0).split()[1:] if match.view(0).passing else []
        if cards:
            match.expire()
        receivers.append([seat for seat in range(4) if cards and set(cards) <= set(match.view(seat).hand)])
        assert match.legal_moves(match.waiting_for()[0]) == ["play 2c"]
        while match.view(None).deal == deal:
            match.tally.running = [0] * 4  # or the match could end before its fifth deal
            match.expire()
    assert receivers == [[1], [3], [2], [], [1]]


def test_whoever_holds_the_two_of_clubs_after_passing_leads_it():
    match = a_suit_each()
    play(match, *PASSES)
    assert (match.waiting_for(), choices(match)) == ([1], "2c")
    assert objection(match, "play 3c") == "must_lead_two_of_clubs"
    assert objection(match, "pass 5d 6d 7d") == "not_now"


def test_a_seat_follows_suit_if_it_can_and_otherwise_plays_anything():
    match = facing("hearts", trick="9d", hand="2d ad qs")
    assert (choices(match), objection(match, "play qs")) == ("2d ad", "must_follow_suit")
    assert choices(facing("hearts", trick="9d", hand="2c ah qs")) == "2c ah qs"


@pytest.mark.parametrize("card", ["2h", "qs"])
def test_no_heart_or_queen_of_spades_goes_on_the_first_trick(card):
    match = facing("hearts", trick="2c", hand="2h qs ks 2d", tricks=FIRST_TRICK)
    assert (choices(match), objection(match, f"play {card}")) == ("ks 2d", "no_penalty_on_first_trick")


def test_a_seat_with_nothing_else_plays_a_penalty_on_the_first_trick():
    assert choices(facing("hearts", trick="2c", hand="2h ah qs", tricks=FIRST_TRICK)) == "2h ah qs"


def test_the_highest_of_the_suit_led_wins_and_nothing_is_trumps():
    assert trick_winner("hearts", "kd ad ah as") == 1
    assert trick_winner("hearts", "2d ac ah as") == 0


def test_hearts_may_be_led_from_the_second_trick():
    assert choices(position("hearts", "2h 3c")) == "2h 3c"


def test_with_the_option_a_heart_is_not_led_early_unless_only_hearts_are_left():
    match = position("hearts", "2h qs", hearts_must_break=True)
    assert (choices(match), objection(match, "play 2h")) == ("qs", "hearts_not_broken")
    assert choices(position("hearts", "2h 3h", hearts_must_break=True)) == "2h 3h"


@pytest.mark.parametrize(("discard", "leads"), [("3h", "2h 3c"), ("qs", "3c")])
def test_with_the_option_a_heart_breaks_hearts_and_the_queen_does_not(discard, leads):
    match = position("hearts", "ad 2h 3c", "3h qs", "2d", "3d", hearts_must_break=True)
    play_cards(match, f"ad {discard} 2d 3d")
    assert choices(match) == leads


def test_a_heart_costs_one_and_the_queen_thirteen_when_the_deal_ends():
    match = position("hearts", "ac 2c", "qs 3d", "2h 4d", "3h 5d")
    play_cards(match, "ac qs 2h 3h")
    assert (list(match.view(None).deal_points), scores(match)) == ([15, 0, 0, 0], [0, 0, 0, 0])
    play_cards(match, "2c 3d 4d 5d")
    assert (lines(match, 0), scores(match)) == ({"queen_of_spades": 13, "hearts": 2}, [15, 0, 0, 0])


def test_shooting_the_moon_gives_each_other_seat_26():
    assert scores(last_trick(totals=(20, 1, 2, 3), points=(12, 0, 0, 0))) == [20, 27, 28, 29]


def test_one_heart_short_is_no_moon():
    assert scores(last_trick(points=(11, 1, 0, 0))) == [25, 1, 0, 0]


@pytest.mark.parametrize(
    ("totals", "winners"),
    [
        pytest.param((35, 9, 4, 4), None, id="49 plays on"),
        pytest.param((36, 1, 10, 5), (3,), id="50 ends it and the lowest wins"),
        pytest.param((36, 8, 4, 4), (2, 3), id="a tie is shared"),
    ],
)
def test_when_a_deal_ends(totals, winners):
    outcome = last_trick(totals=totals, points=(0, 12, 0, 0)).outcome()
    assert (outcome and outcome.winners) == winners


def test_a_late_seat_passes_the_queen_and_its_highest_cards():
    assert a_suit_each().default_move(3) == "pass qs ks as"
    assert a_suit_each().default_move(0) == "pass qc kc ac"


@pytest.mark.parametrize(("hand", "card"), [("2d ad qs", "2d"), ("ac ah qs", "qs"), ("2c ac", "ac")])
def test_a_late_seat_follows_low_and_discards_its_worst(hand, card):
    assert facing("hearts", trick="9d", hand=hand).default_move(1) == f"play {card}"


def test_a_deal_adds_26_or_78():
    added = {sum(line.points for line in deal.lines) for deal in random_deals("hearts", 60)}
    assert added == {26, 78}
