"""The judgement of the trick games' bots."""

import random

import pytest

from tapete_bots import new_bot, play_out
from tapete_rules.testing import dealt, positions
from tests.rules.families.tricks.positions import facing, position
from tests.rules.positions import play_cards


def choice(game, match, seat=None):
    seat = match.waiting_for()[0] if seat is None else seat
    return new_bot(game, seat, seed=0).choose(match.view(seat), match.legal_moves(seat))


@pytest.mark.parametrize(
    ("game", "trump", "trick", "hand", "card"),
    [
        pytest.param("brisca", "o", "2c 12c 4e", "3b 2e 2o", "3b", id="feeds its partner"),
        pytest.param("brisca", "o", "1c 2c 3c", "1o 2o 4e", "2o", id="trumps a rich trick cheaply"),
        pytest.param("brisca", "o", "7c 2c 4c", "1o 3b 4e", "4e", id="lets an empty trick go"),
        pytest.param("tute", "o", "1c 2c 4c", "3c 5c", "5c", id="keeps its three from an ace"),
        pytest.param("tute", "o", "2c 1c 4c", "3c 5c", "3c", id="saves its three on its partner's ace"),
        pytest.param("guinyot", "o", "1o", "12c 10c 11e", "11e", id="keeps a marriage"),
        pytest.param("belote", "h", "ac 7c 10c", "jh 7h", "7h", id="trumps low"),
        pytest.param("hearts", "", "9d", "2c ah qs", "qs", id="unloads the queen"),
        pytest.param("hearts", "", "9h 2h 3h", "4h 8h kh", "8h", id="ducks as high as it can"),
        pytest.param("hearts", "", "as", "2s qs", "qs", id="drops the queen under the ace"),
        pytest.param("spades", "s", "9d 2d 3d", "4d 10d ad", "10d", id="wins cheaply"),
        pytest.param("spades", "s", "9d ad 3d", "2s 2c", "2c", id="does not trump its partner"),
    ],
)
def test_the_bot(game, trump, trick, hand, card):
    assert choice(game, facing(game, trump=trump, trick=trick, hand=hand)) == f"play {card}"


@pytest.mark.parametrize(("face_up", "move"), [("1o", "swap"), ("2o", None)])
def test_out_of_turn_it_swaps_only_for_a_better_card(face_up, move):
    match = dealt("brisca", "1c 7o 2b", "2c 2e 4b", "4c 4e 5b", "5c 5e 6b", then=face_up)
    play_cards(match, "1c 2c 4c 5c 2b")
    assert choice("brisca", match, seat=0) == move


def test_it_declares_a_tute_before_a_marriage():
    assert choice("tute", position("tute", "12o 11o 12c 12e 12b", trump="o")) == "declare tute"


@pytest.mark.parametrize(("hand", "move"), [("jh 9h ac 7d 8s", "take"), ("7h 8c kc 7d 8s", "pass")])
def test_in_belote_it_takes_only_with_good_trumps(hand, move):
    match = dealt("belote", hand, "", "", "")
    match.face_up = "10h"
    assert choice("belote", match) == move


def test_in_hearts_it_passes_unguarded_high_spades():
    match = dealt("hearts", "qs as 2s 2c 3c 4c 5c 2d 3d 4d 2h 3h ah", "", "", "")
    assert choice("hearts", match) == "pass ah qs as"


@pytest.mark.parametrize(
    ("hand", "bid"),
    [("2c 3c 4c 5c 2d 3d 6d 2h 4h 5h 9h 2s 3s", 0), ("ac 3c 4c ad 3d 6d 2h 4h 5h as ks 2s 3s", 5)],
)
def test_in_spades_it_bids_what_the_hand_is_worth(hand, bid):
    assert choice("spades", dealt("spades", hand, "", "", "")) == f"bid {bid}"


def test_in_spades_it_ducks_for_its_own_nil_and_overtakes_its_partners():
    own = facing("spades", trick="9d", hand="2d 8d ad", bids=(3, 0, 3, 3))
    partners = facing("spades", trick="2d 9d 3d", hand="4d 10d", bids=(3, 0, 3, 3))
    assert (choice("spades", own), choice("spades", partners)) == ("play 8d", "play 10d")


@pytest.mark.parametrize("game", ["brisca", "tute", "guinyot", "belote", "hearts", "spades"])
def test_new_bots_play_on_from_any_point_of_a_match(game):
    for match in positions(game, 4, 0, count=3):
        steps = play_out(match, [new_bot(game, seat, seed=seat) for seat in range(4)], random.Random(0))
        assert not any(step.by_house for step in steps)
