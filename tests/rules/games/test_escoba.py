import random
from itertools import combinations

import pytest

from tapete.games.v1.common_pb2 import DealScore
from tapete.games.v1.escoba_pb2 import EscobaCaptured, EscobaLeftoversTaken, EscobaTableDealt
from tapete_rules.pieces.cards import SPANISH, Hand
from tapete_rules.testing import dealt, play, random_match, refusal, seeded, told

VALUES = {"1": 1, "2": 2, "3": 3, "4": 4, "5": 5, "6": 6, "7": 7, "10": 8, "11": 9, "12": 10}


def escoba(hand, table):
    match = dealt("escoba", "", "")
    match.deal.hands[0], match.table = Hand(hand.split()), table.split()
    return match


def last_card(*piles, scores=None, sweeps=None, **options):
    """Seat 0 is about to lay 12b, and the last seat, which captured last, will get it."""
    match = dealt("escoba", *[""] * len(piles), **options)
    match.deal.stock, match.table = [], []
    match.deal.hands = [Hand(["12b"]), *(Hand() for _ in piles[1:])]
    match.piles, match.last_capturer = [pile.split() for pile in piles], len(piles) - 1
    match.tally.running, match.sweeps = scores or match.tally.running, sweeps or match.sweeps
    return match


def counted(match):
    (score,) = told(play(match, "play 12b"), None, DealScore)
    return {(line.code, *line.seats): line.points for line in score.lines}


def value(cards):
    return sum(VALUES[card[:-1]] for card in cards)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_three_cards_each_four_on_the_table_and_the_seat_after_the_dealer_starts(seats):
    match = seeded("escoba", seats, 0)
    view = match.view(None)
    assert (list(view.hand_sizes), len(view.table), view.stock) == ([3] * seats, 4, 36 - 3 * seats)
    assert match.waiting_for() == [(view.dealer + 1) % seats]


def test_the_jack_counts_8_the_knight_9_and_the_king_10():
    match = escoba("10o 11o 12o", "5c 6c 7c")
    assert match.legal_moves(0) == ["play 10o take 7c", "play 11o take 6c", "play 12o take 5c"]


def test_a_card_that_cannot_make_15_stays_on_the_table():
    match = escoba("1o", "12c 11c")
    play(match, "play 1o")
    assert (match.view(None).table, match.waiting_for()) == (["12c", "11c", "1o"], [1])


def test_a_card_that_can_make_15_must_capture_but_another_card_may_be_laid():
    match = escoba("5o 1o", "12c")
    assert match.legal_moves(0) == ["play 5o take 12c", "play 1o"]
    assert refusal(match, 0, "play 5o") == "must_capture"


def test_the_player_chooses_the_set_and_names_it_in_any_order():
    match = escoba("5o", "12c 3e 7o 1b")
    assert set(match.legal_moves(0)) == {"play 5o take 12c", "play 5o take 7o 3e"}
    assert play(match, "play 5o take 3e 7o")[0].move == "play 5o take 7o 3e"
    view = match.view(None)
    assert (view.table, view.piles[0].cards, view.last_capturer) == (["12c", "1b"], ["5o", "7o", "3e"], 0)


@pytest.mark.parametrize(
    ("seat", "move", "code"),
    [
        (0, "play 5o take 5c", "must_make_fifteen"),
        (0, "play 5o take 12e", "not_on_table"),
        (0, "play 5o take 5o 5c", "not_on_table"),
        (0, "play 5o take 5c 5c", "repeated_card"),
        (0, "play 5e take 12c", "not_in_hand"),
        (1, "play 5o take 12c", "not_your_turn"),
    ],
)
def test_a_false_capture_is_refused(seat, move, code):
    assert refusal(escoba("5o", "12c 5c"), seat, move) == code


@pytest.mark.parametrize(("table", "sweeps"), [("12c", 1), ("12c 1e", 0)])
def test_only_clearing_the_table_is_a_sweep_and_it_scores_when_the_deal_ends(table, sweeps):
    match = escoba("5o", table)
    (captured,) = told(play(match, "play 5o take 12c"), None, EscobaCaptured)
    view = match.view(None)
    assert (captured.sweep, view.piles[0].sweeps, view.scores) == (bool(sweeps), sweeps, [0, 0])


@pytest.mark.parametrize("table", ["1e 2e 5e 7e", "5e 12e 5b 12b"])
def test_an_opening_table_of_15_or_30_earns_nothing(table):
    view = dealt("escoba", "1o 2o 3o", "1c 2c 3c", then=table).view(None)
    assert view.table == table.split()
    assert not any(pile.cards or pile.sweeps for pile in view.piles)


def test_three_more_cards_come_when_every_hand_is_empty_and_none_for_the_table():
    match = dealt("escoba", "2o 4o 6o", "2c 4c 6c", then="12o 12c 12e 12b 1o 3o 5o 1c 3c 5c")
    play(match, "play 2o", "play 2c", "play 4o", "play 4c", "play 6o")
    assert match.view(None).hand_sizes == [0, 1]
    play(match, "play 6c")
    assert (match.view(0).hand, match.view(1).hand) == (["1o", "3o", "5o"], ["1c", "3c", "5c"])
    assert (len(match.view(None).table), match.waiting_for()) == (10, [0])


def test_the_last_seat_to_capture_takes_the_leftovers_which_is_no_sweep():
    steps = play(last_card("1c 2c", "3c 4c"), "play 12b")
    assert told(steps, None, EscobaLeftoversTaken) == [EscobaLeftoversTaken(seat=1, cards=["12b"])]
    assert [(line.code, line.seats) for line in told(steps, None, DealScore)[0].lines] == [
        ("most_cards", [1])
    ]


def test_each_sweep_the_seven_of_golds_and_each_majority_score_one():
    match = last_card("7o 7c 1c", "7e 1o 2o", sweeps=[2, 0])
    assert counted(match) == {
        ("sweeps", 0): 2,
        ("seven_of_golds", 0): 1,
        ("most_sevens", 0): 1,
        ("most_golds", 1): 1,
        ("most_cards", 1): 1,
    }
    assert match.view(None).scores == match.view(None).last_deal.totals == [4, 2]


def test_a_tie_for_sevens_golds_or_cards_scores_for_nobody():
    assert counted(last_card("7o 7c 1c", "7e 7b 1o", "2c")) == {("seven_of_golds", 0): 1}


def test_short_of_the_target_the_deal_moves_on():
    match = last_card("7o", "1c", scores=[11, 0])
    (table,) = told(play(match, "play 12b"), None, EscobaTableDealt)
    view = match.view(None)
    assert (view.scores, view.deal, view.dealer, match.waiting_for()) == ([14, 1], 2, 0, [1])
    assert (view.table, view.HasField("last_capturer"), view.piles[0].cards) == (table.cards, False, [])


@pytest.mark.parametrize(
    ("scores", "options", "winners"),
    [
        ([12, 0], {}, (0,)),
        ([12, 15], {}, (1,)),
        ([12, 14], {}, None),
        ([12, 0], {"target": 21}, None),
        ([4, 0], {"target": 7}, (0,)),
    ],
)
def test_only_a_sole_lead_at_or_past_the_target_wins(scores, options, winners):
    match = last_card("7o", "1c", scores=scores, **options)  # the deal gives 3 and 1
    play(match, "play 12b")
    assert (match.outcome() and match.outcome().winners) == winners


def test_a_lead_still_shared_after_fifty_deals_shares_the_win():
    match = last_card("7o", "1c", scores=[0, 2])
    match.deal.number = 50
    play(match, "play 12b")
    assert match.outcome().winners == (0, 1)


def test_a_late_seat_takes_the_most_cards_or_lays_its_lowest():
    assert escoba("12o 5o", "12c 5e 3e 2e").default_move(0) == "play 5o take 2e 3e 5e"
    assert escoba("12o 2o 11o", "12c").default_move(0) == "play 2o"


def test_the_captures_listed_are_exactly_the_sets_that_make_15():
    rng = random.Random(0)
    for _ in range(150):
        card, *table = rng.sample(SPANISH, rng.randint(1, 10))
        sets = (cards for size in range(len(table)) for cards in combinations(table, size + 1))
        expected = sorted(sorted(cards) for cards in sets if value([card, *cards]) == 15) or [[]]
        moves = escoba(card, " ".join(table)).legal_moves(0)
        assert sorted(sorted(move.split()[3:]) for move in moves) == expected


def test_a_table_of_all_twenty_even_cards_offers_an_ace_324_captures():
    # Ways to make 14: 10+4 16, 10+2+2 24, 8+6 16, 8+4+2 64, 8+2+2+2 16, 6+6+2 24, 6+4+4 24, 6+4+2+2 96,
    # 6+2+2+2+2 4, 4+4+4+2 16, 4+4+2+2+2 24.
    evens = " ".join(card for card in SPANISH if value([card]) % 2 == 0)
    assert len(set(escoba("1o 1c 1e", evens).legal_moves(0))) == 3 * 324


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_every_deal_puts_each_card_in_one_pile_and_the_lines_add_up(seats):
    match, steps = random_match("escoba", seats, 0)
    taken, totals = [], [0] * seats
    for event in told(steps, None, (EscobaCaptured, EscobaLeftoversTaken, DealScore)):
        if isinstance(event, EscobaCaptured):
            assert value([event.card, *event.taken]) == 15
            taken += [event.card, *event.taken]
        elif isinstance(event, EscobaLeftoversTaken):
            assert sorted([*taken, *event.cards]) == sorted(SPANISH)
            taken = []
        else:
            for line in event.lines:
                totals[line.seats[0]] += line.points
    assert tuple(totals) == match.outcome().scores
