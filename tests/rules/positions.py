"""Starting a match from a stacked deck, and reading what it says."""

import pytest

from tapete_rules import GAMES, IllegalMove
from tapete_rules.core.chance import Chance


class Stacked(Chance):
    """Gives the listed pieces and numbers first, and goes on by chance once a list is used up."""

    def __init__(self, pieces="", numbers=()):
        super().__init__(b"stacked")
        self.pieces = pieces.split() if isinstance(pieces, str) else list(pieces)
        self.numbers = list(numbers)

    def below(self, bound):
        return self.numbers.pop(0) if self.numbers else super().below(bound)

    def take(self, items):
        if not self.pieces:
            return items.pop(super().below(len(items)))
        return items.pop(items.index(self.pieces.pop(0)))


def dealt(game, *hands, then="", version=None, **options):
    """The last seat has dealt these hands, so seat 0 starts. `then` is what comes off the stock next."""
    chance = Stacked(" ".join([*hands, then]), numbers=[len(hands) - 1])
    return GAMES[game].start(len(hands), chance, options, version=version)


def play(match, *moves):
    """Each move is made by the first seat that is waited for. Returns the steps."""
    return [step for move in moves for step in match.play(match.waiting_for()[0], move)]


def play_cards(match, cards):
    return play(match, *(f"play {card}" for card in cards.split()))


def refusal(match, seat, move):
    """The code with which a move is refused."""
    with pytest.raises(IllegalMove) as refused:
        match.play(seat, move)
    return refused.value.code


def told(steps, seat, kind):
    """The events of one kind that a seat was told."""
    seen = (event.seen_by(seat) for step in steps for event in step.events)
    return [message for message in seen if isinstance(message, kind)]
