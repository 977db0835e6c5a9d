"""The tables at which a game is checked, and what is hidden at them."""

from collections.abc import Callable, Mapping, MutableSequence, Sequence
from typing import Any, NamedTuple

from tapete_rules.catalogue import PLUG_INS, UnknownGame, find_game
from tapete_rules.core.options import Flag

Secrets = Callable[[Any, int | None], Sequence[MutableSequence[Any]]]
"""Given a match and a seat, or None for a spectator: the lists inside the match whose items that seat cannot see.

The checks move items about between those lists. What chance has yet to give is always hidden, and needs no mention.
"""


class Case(NamedTuple):
    """One table of a game, under its newest rules."""

    game: str
    seats: int
    options: Mapping[str, int]
    secrets: Secrets

    def __str__(self) -> str:
        return f"{self.game}-{'flags' if self.options else self.seats}"


def cases(game: str, *, secrets: Secrets) -> list[Case]:
    """Each seat count with the default options, and the largest with every flag the other way.

    A room is tried at its two smallest sizes and its largest.
    """
    if game not in PLUG_INS and game in PLUG_INS.failures:  # or a built-in game of that id would be checked
        raise UnknownGame(PLUG_INS.failures[game])
    kind = find_game(game)
    counts = sorted({*kind.seats[:2], kind.seats[-1]}) if kind.room else kind.seats
    flags = {option.name: not option.default for option in kind.options if isinstance(option, Flag)}
    usual = [Case(game, seats, {}, secrets) for seats in counts]
    return [*usual, Case(game, kind.seats[-1], flags, secrets)] if flags else usual


def hands_and_stock(match: Any, seat: int | None) -> list[list[str]]:
    """The secrets of a game that keeps its cards in a `Deal` called `deal`."""
    return [match.deal.stock, *(hand for other, hand in enumerate(match.deal.hands) if other != seat)]


def no_secrets(match: Any, seat: int | None) -> list[list[str]]:
    """For a game in which everyone sees everything that has happened."""
    return []
