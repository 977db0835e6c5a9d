"""The swap that version 2 of Brisca and Guinyot makes before the last draw."""

import random

import pytest

from tapete.games.v1.common_pb2 import Drew
from tapete.games.v1.tricks_pb2 import TrumpSwapped
from tapete_bots import new_bot, play_out
from tapete_rules import Step, new_match
from tapete_rules.testing import dealt, told
from tests.rules.positions import play_cards

HANDS = {
    "brisca": ("12c 2e 2b", "4c 4e 4b", "7o 5c 1c", "6c 6e 6b"),
    "guinyot": ("12c 2e 2b 1e 1b 2o", "4c 4e 4b 3e 3b 4o", "7o 5c 1c 12o 5b 5e", "6c 6e 6b 11e 11b 5o"),
}
SEAT_TWO_WINS, ITS_PARTNER_WINS = "12c 4c 1c 6c", "12c 4c 5c 6c"
both_games = pytest.mark.parametrize("game", HANDS)


def before_the_last_draw(game, *, face_up="10o", tricks=(0, 2, 0, 1), stock="7c 7e 7b", version=2, **options):
    """Golds are trumps, seat 2 holds their seven, and seat 0 is to lead."""
    match = dealt(game, *HANDS[game], then=f"{face_up} {stock}", version=version, **options)
    match.deal.stock, match.tricks_won = stock.split(), list(tricks)
    return match


def swaps(match, trick=SEAT_TWO_WINS):
    return told(play_cards(match, trick), None, TrumpSwapped)


@both_games
def test_the_game_swaps_for_a_seat_whose_first_trick_comes_before_the_last_draw(game):
    match = before_the_last_draw(game)
    steps = play_cards(match, SEAT_TWO_WINS)
    assert told(steps, None, TrumpSwapped) == [TrumpSwapped(seat=2, given="7o", taken="10o")]
    assert told(steps, None, Drew)[-1] == Drew(seat=1, count=1, pieces=["7o"])
    assert (match.view(2).hand[0], match.view(2).face_up, match.waiting_for()) == ("10o", "", [2])


@both_games
@pytest.mark.parametrize(
    "position",
    [
        pytest.param({"version": 1}, id="version 1"),
        pytest.param({"version": None}, id="no version is named"),
        pytest.param({"face_up": "6o"}, id="the seven is the better card"),
        pytest.param({"tricks": (0, 2, 1, 0)}, id="the seat had its chance"),
        pytest.param({"tricks": (1, 2, 0, 0), "as_a_pair": True}, id="its partner gave it a chance"),
        pytest.param({"stock": "7c 7e 7b 2c 3c 10c 11c"}, id="another draw is to come"),
    ],
)
def test_otherwise_the_seat_keeps_its_seven(game, position):
    match = before_the_last_draw(game, **position)
    assert (swaps(match), match.view(2).hand[0]) == ([], "7o")


@both_games
@pytest.mark.parametrize(("as_a_pair", "seats"), [(False, []), (True, [2])])
def test_a_partners_first_trick_counts_only_with_the_option(game, as_a_pair, seats):
    match = before_the_last_draw(game, as_a_pair=as_a_pair)
    assert [swap.seat for swap in swaps(match, ITS_PARTNER_WINS)] == seats


@both_games
def test_a_seven_that_comes_with_the_last_draw_is_not_swapped(game):
    match = before_the_last_draw(game, stock="7o 7e 7b")
    match.deal.hands[2][0] = "7c"
    assert (swaps(match), match.view(2).hand[-1]) == ([], "7o")


def test_in_guinyot_the_card_taken_can_be_declared_at_once():
    match = before_the_last_draw("guinyot")
    play_cards(match, SEAT_TWO_WINS)
    assert "declare o" in match.legal_moves(2)


@both_games
@pytest.mark.parametrize("version", [1, 2])
def test_bots_play_each_version_and_the_steps_replay(game, version):
    for seed in range(10):
        match, replayed = (new_match(game, seats=4, seed=bytes([seed]), version=version) for _ in range(2))
        steps = play_out(match, [new_bot(game, seat, seed=seat) for seat in range(4)], random.Random(seed))
        assert not any(step.by_house for step in steps)
        assert [replayed.apply(Step(*step[:3])) for step in steps] == steps
