import pytest

from tapete_bots import new_bot
from tapete_rules.testing import play
from tests.rules.games.test_blackjack import blackjack, table

# Against a dealer's 2 to 10 and ace: hit, stand, double, or (P) split.
CHART = """
5 3   HHHHHHHHHH
5 4   HDDDDHHHHH
6 4   DDDDDDDDHH
6 5   DDDDDDDDDH
10 2  HHSSSHHHHH
10 3  SSSSSHHHHH
10 6  SSSSSHHHHH
10 7  SSSSSSSSSS
a 2   HHHDDHHHHH
a 3   HHHDDHHHHH
a 4   HHDDDHHHHH
a 5   HHDDDHHHHH
a 6   HDDDDHHHHH
a 7   SDDDDSSHHH
a 8   SSSSSSSSSS
a 9   SSSSSSSSSS
2 2   PPPPPPHHHH
3 3   PPPPPPHHHH
4 4   HHHPPHHHHH
5 5   DDDDDDDDHH
6 6   PPPPPHHHHH
7 7   PPPPPPHHHH
8 8   PPPPPPPPPP
9 9   PPPPPSPPSS
k 10  SSSSSSSSSS
a a   PPPPPPPPPP
"""
LETTERS = {"hit": "H", "stand": "S", "double": "D", "split": "P"}


def choice(match):
    return new_bot("blackjack", 0).choose(match.view(0), match.legal_moves(0))


@pytest.mark.parametrize("line", CHART.strip().splitlines())
def test_it_plays_basic_strategy_and_never_insures(line):
    first, second, expected = line.split()
    letters = ""
    for up in [*range(2, 11), "a"]:
        match = blackjack(f"{first}c {second}d", dealer=f"{up}s 5h")
        if up == "a":
            assert choice(match) == "decline"
            play(match, "decline")
        letters += LETTERS[choice(match)]
    assert letters == expected


@pytest.mark.parametrize(
    ("hand", "move"), [("ac 7d", "stand"), ("ac 6d", "hit"), ("6c 5d", "hit"), ("8c 8d", "stand")]
)
def test_without_the_chips_to_raise_it_plays_the_next_best(hand, move):
    assert choice(blackjack(hand, dealer="6s 5h", chips=10)) == move


@pytest.mark.parametrize(
    ("chips", "limits", "move"),
    [
        (1000, {}, "bet 10"),
        (7, {}, "bet 6"),
        (1000, {"min_bet": 50}, "bet 50"),
        (1000, {"max_bet": 4}, "bet 4"),
    ],
)
def test_it_bets_as_near_to_10_as_it_can(chips, limits, move):
    assert choice(table(chips, **limits)) == move
