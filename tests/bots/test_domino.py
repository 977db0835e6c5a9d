from tapete_bots import new_bot
from tapete_rules.testing import dealt, play


def reply(game, hand):
    """To an opening of 6-5."""
    match = dealt(game, "6-5 1-0 2-0 3-0 4-0", hand)
    play(match, "play 6-5")
    return new_bot(game, 1).choose(match.view(1), match.legal_moves(1))


def test_it_sheds_the_heavier_of_two_like_tiles():
    assert reply("domino", "6-1 6-4 4-1 2-1 4-2") == "play 6-4 left"


def test_it_keeps_an_answer_to_both_ends():
    assert reply("domino-express", "6-1 5-1 5-2 2-1 3-2").startswith("play 5-")
