"""Starting a match from a stacked deck, and reading what it says."""

from collections.abc import Iterable
from typing import Any, TypeVar

from tapete_rules.catalogue import find_game
from tapete_rules.core.chance import Chance
from tapete_rules.core.match import Match
from tapete_rules.core.refusal import IllegalMove
from tapete_rules.core.steps import Step

T = TypeVar("T")


class Stacked(Chance):
    """Gives the listed pieces and numbers first, and goes on by chance once a list is used up."""

    def __init__(self, pieces: str | Iterable[Any] = "", numbers: Iterable[int] = ()) -> None:
        super().__init__(b"stacked")
        self.pieces: list[Any] = pieces.split() if isinstance(pieces, str) else list(pieces)
        self.numbers = list(numbers)

    def below(self, bound: int) -> int:
        return self.numbers.pop(0) if self.numbers else super().below(bound)

    def take(self, items: list[T]) -> T:
        if not self.pieces:
            return items.pop(super().below(len(items)))
        return items.pop(items.index(self.pieces.pop(0)))


def dealt(game: str, *hands: str, then: str = "", version: int | None = None, **options: int) -> Match:
    """A match in which the last seat has dealt these hands, so seat 0 starts. `then` comes off the stock next."""
    chance = Stacked(" ".join([*hands, then]), numbers=[len(hands) - 1])
    return find_game(game).start(len(hands), chance, options, version=version)


def play(match: Match, *moves: str) -> list[Step]:
    """Each move is made by the first seat that is waited for. Returns the steps."""
    return [step for move in moves for step in match.play(match.waiting_for()[0], move)]


def refused(match: Match, seat: int, move: str) -> IllegalMove:
    try:
        match.play(seat, move)
    except IllegalMove as illegal:
        if illegal.__cause__:
            raise AssertionError(f"The game failed to say why {move!r} is refused.") from illegal.__cause__
        return illegal
    raise AssertionError(f"{move!r} from seat {seat} was accepted.")


def refusal(match: Match, seat: int, move: str) -> str:
    """The code with which a move is refused."""
    return refused(match, seat, move).code


def told(steps: Iterable[Step], seat: int | None, kind: type[T]) -> list[T]:
    """The events of one kind that a seat was told."""
    seen = (event.seen_by(seat) for step in steps for event in step.events)
    return [message for message in seen if isinstance(message, kind)]
