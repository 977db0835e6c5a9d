import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tapete_rules import GAMES, IllegalMove
from tapete_rules.core.notation import LONGEST_MOVE, Notation
from tapete_rules.pieces.cards import SPANISH
from tapete_rules.testing import copy_of, positions

NOTATION = Notation(
    "pass",
    "bid N",
    "play CARD",
    "play CARD take CARD...",
    "lay TILE",
    CARD=SPANISH,
    TILE={"6-4": "6-4", "4-6": "6-4"},
)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("PASS", "pass"),
        ("  Play \t 12E\n", "play 12e"),
        ("bid 007", "bid 7"),
        ("bid 0", "bid 0"),
        ("lay 4-6", "lay 6-4"),
        ("play 7b take 1b 10o 2o", "play 7b take 2o 10o 1b"),
        ("pass".ljust(LONGEST_MOVE), "pass"),
    ],
)
def test_case_spaces_zeros_and_the_order_of_a_set_do_not_matter(typed, canonical):
    assert NOTATION.spell(typed) == canonical


@pytest.mark.parametrize(
    "typed",
    [
        *("", "fold", "pass 1", "play", "play 8o", "play card", "play 1o take", "play 1o take 9z", "bid n"),
        *("bid -1", "bid +1", "bid 1.0", "bid 1_0", "bid ²", "bid ٣", "bid " + "9" * 16),
        *("pass".ljust(LONGEST_MOVE + 1), "pass\0", "\ud800", b"pass", None, 7),
    ],
    ids=ascii,
)
def test_anything_else_is_unreadable_and_the_refusal_lists_the_forms(typed):
    with pytest.raises(IllegalMove, match=r"pass, bid N, play CARD") as refused:
        NOTATION.spell(typed)
    assert refused.value.code == "unreadable"


def test_a_refusal_can_cross_between_processes():
    refusal = copy_of(IllegalMove("not_in_hand", "You do not hold 1o.", piece="1o"))
    assert (refusal.code, str(refusal), refusal.params) == (
        "not_in_hand",
        "You do not hold 1o.",
        {"piece": "1o"},
    )


def texts(notation):
    """Mostly the game's own forms with any filling, as those get past the parser to the rules."""
    numbers = st.one_of(st.integers(0, 12), st.integers(0, 10**16)).map(str)
    kinds = {"N": numbers} | {
        name: st.sampled_from(list(words)) for name, words in notation._spellings.items()
    }

    def slot(name):
        word = kinds.get(name.removesuffix("..."), st.just(name))
        return st.lists(word, min_size=1, max_size=5).map(" ".join) if name.endswith("...") else word

    readable = st.one_of([st.tuples(*map(slot, form.split())).map(" ".join) for form in notation.forms])
    return st.lists(readable, min_size=10, max_size=10), st.tuples(readable | st.just(""), st.text()).map(
        "".join
    )


@pytest.mark.parametrize("game", GAMES)
def test_no_text_raises_anything_but_an_illegal_move(game):
    """A text is accepted exactly when it is a spelling of a listed move."""
    matches = list(positions(game, GAMES[game].seats[0], 8, count=12))
    notation = matches[0].notation
    choices = [(match, seat, match.legal_moves(seat)) for match in matches for seat in range(match.seats)]

    @settings(derandomize=True, database=None, deadline=None, max_examples=12)
    @given(*texts(notation))
    def check(readable, noise):
        for text in {*readable, noise}:
            move = spelling(notation, text)
            for match, seat, legal in choices:
                if move in legal:
                    assert copy_of(match).play(seat, text)[0].move == move
                else:
                    with pytest.raises(IllegalMove):
                        match.play(seat, text)

    check()


def spelling(notation, text):
    try:
        return notation.spell(text)
    except IllegalMove:
        return None
