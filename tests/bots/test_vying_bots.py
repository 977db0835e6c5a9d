"""The judgement of the Escoba, Mus, Cinquillo and Draw 2 bots."""

from tapete_bots import new_bot
from tapete_rules.testing import play
from tests.rules.games.test_cinquillo import cinquillo
from tests.rules.games.test_draw2 import SPARE, draw2
from tests.rules.games.test_escoba import escoba
from tests.rules.games.test_mus import at, mus

KINGS = ("1 2 4 5", "12 12 12 12", "11 7 6 5", "10 6 2 1")


def choice(game, match, seat=0):
    return new_bot(game, seat, seed=0).choose(match.view(seat), match.legal_moves(seat))


def test_escoba_takes_the_seven_of_golds_before_more_cards():
    assert choice("escoba", escoba("10c", "7o 3e 4e 12b 12e")) == "play 10c take 7o"


def test_escoba_sweeps():
    assert choice("escoba", escoba("12c 5c", "5e 3e 2e")) == "play 5c take 2e 3e 5e"


def test_escoba_does_not_offer_a_sweep():
    assert choice("escoba", escoba("6c 2c 12c", "")) == "play 2c"


def test_cinquillo_opens_its_own_long_suit_and_sits_on_a_bare_five():
    assert choice("cinquillo", cinquillo("5o", "5c 5e 12e 1e", "1b")) == "play 5e"


def test_cinquillo_plays_the_end_of_a_row_before_a_card_that_frees_others():
    assert choice("cinquillo", cinquillo("5o 4o 3o 2o", "6o 1o", "1b")) == "play 1o"


def test_draw2_calls_before_it_plays_and_catches_a_seat_that_did_not():
    match = draw2("r5", "r1 r2", SPARE, SPARE)
    assert choice("draw2", match) == "last"
    play(match, "play r1")
    assert choice("draw2", match, seat=2) == "catch 0"


def test_draw2_saves_a_plus_four_until_the_next_seat_is_nearly_out():
    assert choice("draw2", draw2("r5", "+4 r1 g1 g2", SPARE)) == "play r1"
    assert choice("draw2", draw2("r5", "+4 r1 g1 g2", "y1")) == "play +4 g"


def test_mus_cuts_with_a_made_hand_and_otherwise_keeps_its_king():
    assert choice("mus", mus(("12 12 12 1", "", "", ""))) == "cut"
    match = mus()
    assert choice("mus", match) == "mus"
    play(match, *["mus"] * 4)
    assert choice("mus", match) == "discard 4o 5o 7o"


def test_mus_sees_an_ordago_with_four_kings_at_big_but_not_at_small():
    for round_, answer in (("big", "see"), ("small", "pass")):
        match = at(round_, KINGS)
        play(match, "ordago")
        assert choice("mus", match, seat=1) == answer


def test_mus_sees_with_anything_when_a_refusal_would_lose_the_match():
    match = at("small", KINGS, points=(39, 0))
    play(match, "bet 2")
    assert choice("mus", match, seat=1) == "see"
