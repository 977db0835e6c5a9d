"""How a match ended, in terms that can be paid without knowing the game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

WHOLE = 10_000
"""All of the pot, in basis points."""


@dataclass(frozen=True)
class Share:
    """A part of the pot, split equally between `seats`."""

    name: str
    basis_points: int
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Chips:
    """What a seat takes away from a game that the house banks."""

    seat: int
    amount: int


@dataclass(frozen=True)
class Outcome:
    """How a match ended: who won, each seat's score, and who is paid.

    In a pot game the prizes are `Share`s that add up to `WHOLE`. In a banked game they are one `Chips` for each seat.
    """

    winners: tuple[int, ...]
    scores: tuple[int, ...]
    prizes: tuple[Share | Chips, ...] = ()
    jackpot_seats: tuple[int, ...] = ()


def won_by(winners: Iterable[int], scores: Iterable[int]) -> Outcome:
    """These seats split the whole pot."""
    seats = tuple(sorted(winners))
    return Outcome(seats, tuple(scores), (Share("win", WHOLE, seats),))


def highest(scores: Sequence[int]) -> list[int]:
    """The seats with the top score: a tie is shared."""
    best = max(scores)
    return [seat for seat, score in enumerate(scores) if score == best]


def won_by_highest(scores: Sequence[int]) -> Outcome:
    """The seats with the top score split the whole pot."""
    return won_by(highest(scores), scores)


def lowest(scores: Sequence[int]) -> list[int]:
    """The seats with the bottom score: a tie is shared."""
    return highest([-score for score in scores])
