from tapete_bots import new_bot
from tapete_rules.testing import dealt, play
from tests.rules.families.melds.closing import about_to_close

OTHER = "1e 3o 5e 7b 10o 11b 12e"


def choice(match, game="chinchon"):
    return new_bot(game, 0).choose(match.view(0), match.legal_moves(0))


def test_it_takes_a_discard_that_melds_or_is_wild_and_no_other():
    hand = "4c 5c 2b 7e 10b 11c 12o"
    draws = [choice(dealt("chinchon", hand, OTHER, then=upcard)) for upcard in ("6c", "1o", "3e")]
    assert draws == ["draw discard", "draw discard", "draw stock"]


def test_it_throws_a_lone_high_card_before_one_of_a_pair():
    match = dealt("chinchon", "4c 5c 6c 10b 10e 7o 2b", OTHER, then="12c 3e")
    play(match, "draw stock")
    assert choice(match) == "discard 7o"


def test_it_closes_in_the_best_way():
    assert choice(about_to_close("chinchon", "2c 3c 4c 5c 6c 7c 1o", OTHER, card="10c")) == "close 1o"


def test_it_does_not_close_itself_out_of_the_match():
    match = about_to_close("chinchon", "4c 5c 6c 2o 2e 2b 3b", OTHER, card="12o", scores=[49, 0])
    assert choice(match) == "discard 12o"


def test_it_keeps_a_joker_that_does_not_meld_yet():
    match = dealt("remigio", "jk 2c 5c 8c jc 3d 6d 9d qd 4h", "2s 3s 4s 5s 6s 7s 8s 9s 10s js", then="as 7h")
    play(match, "draw stock")
    assert choice(match, "remigio") in ("discard jc", "discard qd")
