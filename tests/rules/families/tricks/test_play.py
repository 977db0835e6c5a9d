"""What holds in every trick game."""

import pytest

from tapete.games.v1.common_pb2 import DealScore, Dealt
from tapete.games.v1.tricks_pb2 import CardPlayed, TrickWon
from tapete_rules.testing import random_match, refusal, told
from tests.rules.families.tricks.positions import position
from tests.rules.positions import play_cards

every_trick_game = pytest.mark.parametrize(
    "game", ["brisca", "tute", "guinyot", "belote", "hearts", "spades"]
)


@every_trick_game
def test_the_lines_of_each_deal_add_up_to_the_change_in_each_total(game):
    for seed in range(5):
        match, steps = random_match(game, 4, seed)
        totals = [0, 0, 0, 0]
        for deal in told(steps, None, DealScore):
            for line in deal.lines:
                for seat in line.seats:
                    totals[seat] += line.points
            assert list(deal.totals) == totals
        assert list(match.outcome().scores) == totals
        assert match.view(None).last_deal == deal


@every_trick_game
def test_the_events_spell_out_every_trick(game):
    steps = random_match(game, 4, 0)[1]
    played = told(steps, None, CardPlayed)
    for number, won in enumerate(told(steps, None, TrickWon)):
        cards = played[4 * number : 4 * number + 4]
        assert list(won.cards) == [card.card for card in cards]
        assert [card.seat for card in cards] == [(won.leader + place) % 4 for place in range(4)]


def test_the_deal_moves_on_one_seat_each_time():
    dealers = [event.dealer for event in told(random_match("spades", 4, 0)[1], None, Dealt)]
    assert dealers[:5] == [(dealers[0] + deal) % 4 for deal in range(5)]


def test_the_winner_of_a_trick_leads_to_the_next():
    match = position("tute", "2c 2e", "4c 4e", "1c 5e", "5c 6e", trump="o")
    play_cards(match, "2c 4c 1c 5c")
    assert match.waiting_for() == [2]
    assert match.view(None).leader == 2


def test_the_final_trick_of_a_deal_can_still_be_seen_in_the_next():
    match = position("tute", "2c", "4c", "1c", "5c", trump="o")
    play_cards(match, "2c 4c 1c 5c")
    view = match.view(None)
    assert view.last_trick == TrickWon(seat=2, leader=0, cards=["2c", "4c", "1c", "5c"], points=11)
    assert (view.deal, list(view.tricks_won), list(view.trick)) == (2, [0, 0, 0, 0], [])


def test_a_seat_plays_only_its_own_cards_and_only_on_its_turn():
    match = position("tute", "2c", "4c", "1c", "5c", trump="o")
    assert refusal(match, 0, "play 4c") == "not_in_hand"
    assert refusal(match, 1, "play 4c") == "not_your_turn"
    assert match.default_move(1) is None


@pytest.mark.parametrize(("hand", "card"), [("10c 2o 1e", "2o"), ("2o 7c 1e", "7c"), ("7c 4e 4b", "4e")])
def test_a_late_seat_plays_its_cheapest_card(hand, card):
    assert position("tute", hand, trump="o").default_move(0) == f"play {card}"
