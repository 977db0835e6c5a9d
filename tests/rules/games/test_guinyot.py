import pytest

from tapete.games.v1.common_pb2 import Drew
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
    trick_winner,
)
from tests.rules.positions import play_cards

HANDS = ("1c 7o 12o 12e 10e 12b", "2c 2e 2b 2o 4o 5o", "4c 4e 4b 12c 10c 6o", "5c 5e 5b 6c 6e 6b")


def opening(**options):
    """The jack of golds is face up, and the jack of clubs is drawn first."""
    return dealt("guinyot", *HANDS, then="10o 10b 7c 7e 7b", **options)


def after_seat_zeros_trick(**options):
    match = opening(**options)
    play_cards(match, "1c 2c 4c 5c")
    return match


def guinyot(*hands, **details):
    return position("guinyot", *hands, trump="o", **details)


def test_each_seat_gets_six_cards_and_the_next_shows_trumps():
    view = opening().view(None)
    assert (list(view.hand_sizes), view.face_up, view.trump, view.stock) == ([6] * 4, "10o", "o", 15)


def test_the_jack_ranks_between_the_king_and_the_knight():
    assert trick_winner("guinyot", "11c 10c 7c 2c", trump="o") == 1
    assert trick_winner("guinyot", "11c 10c 12c 2c", trump="o") == 2


def test_the_jack_is_worth_three_and_the_knight_two():
    match = guinyot("10c 2b", "2c 11b", "4c 4b", "5c 5b")
    play_cards(match, "10c 2c 4c 5c 2b 11b 4b 5b")
    assert (lines(match, 0), lines(match, 1)) == ({"cards": 3}, {"cards": 2, "last_trick": 10})


def test_four_tricks_are_free_and_each_is_followed_by_a_draw_from_the_winner_on():
    match = opening()
    for _ in range(4):
        steps = []
        for _ in range(4):
            assert choices(match).split() == list(match.view(match.waiting_for()[0]).hand)
            steps += play_cards(match, choices(match).split()[0])
        winner = match.view(None).last_trick.seat
        assert [drew.seat for drew in told(steps, None, Drew)] == [(winner + n) % 4 for n in range(4)]
    assert list(told(steps, None, Drew)[-1].pieces) == ["10o"]
    assert (match.view(None).stock, match.view(None).face_up) == (0, "")
    assert objection(match, "swap") == "nothing_to_swap"


@pytest.mark.parametrize(
    ("trick", "hand", "allowed", "code"),
    [
        pytest.param("1c", "2c 3c 2o", "2c 3c", "must_follow_suit", id="follows suit"),
        pytest.param("12c", "1c 3c 2c", "1c 3c", "must_beat", id="beats the winning card"),
        pytest.param("11c 2c 12c", "3c 10c", "3c", "must_beat", id="beats the best card, not the first"),
        pytest.param("12o", "1o 2o", "1o", "must_beat", id="beats a trump lead"),
        pytest.param("12c 2o", "1c 2c 4o", "1c 2c", "must_follow_suit", id="follows low once trumped"),
        pytest.param("1c", "2o 1o 3b", "2o 1o", "must_trump", id="trumps when it cannot follow"),
        pytest.param("1c 12o", "1o 3b 2o", "1o", "must_overtrump", id="overtrumps"),
        pytest.param("12c 2c", "1c 4c 2o", "1c 4c", "must_follow_suit", id="only follows its partner"),
    ],
)
def test_in_the_strict_tricks_a_seat(trick, hand, allowed, code):
    match = facing("guinyot", trump="o", trick=trick, hand=hand)
    assert (choices(match), objection(match, f"play {hand.split()[-1]}")) == (allowed, code)


@pytest.mark.parametrize(
    ("trick", "hand"),
    [
        pytest.param("1c", "2e 3b", id="it has no trump"),
        pytest.param("1c 1o", "2o 3b", id="it cannot overtrump"),
        pytest.param("1c 2c", "2o 3b", id="its partner's lead is winning"),
        pytest.param("1c 4o 2c", "1o 2o 3b", id="its partner's trump is winning"),
    ],
)
def test_a_seat_that_cannot_follow_plays_anything_when(trick, hand):
    assert choices(facing("guinyot", trump="o", trick=trick, hand=hand)) == hand


def test_the_winner_declares_every_king_and_jack_even_with_cards_just_drawn_or_swapped():
    match = after_seat_zeros_trick()
    assert objection(match, "declare o") == "not_in_hand"
    play(match, "declare e", "declare b", "swap", "declare o")
    assert scores(match) == [11 + 20 + 20 + 40, 0] * 2
    assert objection(match, "declare e") == "already_declared"


def test_a_late_seat_swaps_and_then_declares_everything():
    moves = [step.move for step in after_seat_zeros_trick().expire()]
    assert moves == ["swap", "declare o", "declare e", "declare b", "play 10e"]


def test_a_king_and_knight_are_no_marriage():
    assert objection(guinyot("12c 11c"), "declare c") == "not_in_hand"


def test_a_declaration_is_allowed_in_the_strict_tricks_too():
    assert "declare c" in guinyot("12c 10c").legal_moves(0)


def test_the_first_leader_can_neither_declare_nor_swap():
    assert {objection(opening(), move) for move in ("declare e", "swap")} == {"must_win_trick"}


def test_it_is_too_late_to_declare_after_leading_but_not_to_swap():
    match = after_seat_zeros_trick()
    play_cards(match, "12b")
    assert (refusal(match, 0, "declare e"), match.legal_moves(0)) == ("not_your_turn", ["swap"])


@pytest.mark.parametrize("as_a_pair", [False, True])
def test_the_winners_partner_declares_only_with_the_option(as_a_pair):
    match = after_seat_zeros_trick(as_a_pair=as_a_pair)
    play_cards(match, "12b 2b")
    assert ("declare c" in match.legal_moves(2)) == as_a_pair


@pytest.mark.parametrize("as_a_pair", [False, True])
def test_the_winners_partner_swaps_only_with_the_option(as_a_pair):
    match = opening(as_a_pair=as_a_pair)
    play_cards(match, "12b 2b 6o 5b")
    assert match.legal_moves(0) == (["swap"] if as_a_pair else [])


def test_an_earlier_trick_allows_no_declaration_even_with_the_option():
    match = facing("guinyot", trump="o", trick="2e", hand="12c 10c", tricks=(1, 3, 0, 1), as_a_pair=True)
    assert objection(match, "declare c") == "must_win_trick"


def test_the_first_deal_is_played_out_though_a_pair_has_101():
    match = guinyot("12o 10o", points=(70, 0))
    play(match, "declare o")
    assert match.outcome() is None


@pytest.mark.parametrize(
    ("points", "winners"),
    [
        pytest.param((80, 29), (0, 2), id="101 wins"),
        pytest.param((8, 101), (1, 3), id="101 wins without the last trick"),
        pytest.param((80, 129), (0, 2), id="of two past 101 the last trick wins, though lower"),
    ],
)
def test_after_the_first_deal(points, winners):
    match = guinyot("1c", "2c", "4c", "5c", points=points)
    play_cards(match, "1c 2c 4c 5c")
    assert match.outcome().winners == winners


def test_totals_short_of_101_carry_into_a_second_deal():
    match = guinyot("1c", "2c", "4c", "5c", points=(79, 30))
    play_cards(match, "1c 2c 4c 5c")
    assert (match.outcome(), match.view(None).deal, scores(match)) == (None, 2, [100, 30, 100, 30])


@pytest.mark.parametrize(
    ("totals", "moves"),
    [((90, 40), ["play 1c", "play 2c", "play 4c", "play 5c"]), ((81, 100), ["declare e"])],
)
def test_the_second_deal_ends_the_moment_a_pair_has_101(totals, moves):
    match = guinyot("1c 12e 10e", "2c 2b", "4c 4b", "5c 5b", totals=totals)
    play(match, *moves)
    assert (match.outcome().winners, match.outcome().scores[:2]) == ((0, 2), (101, totals[1]))


def test_a_first_deal_holds_130_points_before_declarations_and_there_is_never_a_third():
    deals = list(random_deals("guinyot", 50))
    first = [points_by_code(deal.lines) for deal in deals if deal.deal == 1]
    assert [(deal["cards"], deal["last_trick"]) for deal in first] == [(120, 10)] * 50
    assert {deal.deal for deal in deals} == {1, 2}
