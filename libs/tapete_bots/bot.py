"""What every bot is."""

import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

View = TypeVar("View")


class Bot(ABC, Generic[View]):
    """Plays one seat of one match.

    A bot can be replaced by a new one in mid-match, as after a restart, and must play on from the view.
    """

    def __init__(self, seat: int, options: Mapping[str, int], rng: random.Random) -> None:
        self.seat = seat
        self.options = options
        self.rng = rng

    remembers = False
    """Whether `see` wants every view, and not only those in which the seat can move."""

    thinks = 1
    """How many times its usual pause a table leaves before this bot moves, so that people stand a chance."""

    def see(self, view: View) -> None:
        """Take note of a view, as a person at the table would."""

    @abstractmethod
    def choose(self, view: View, legal: Sequence[str]) -> str | None:
        """One of the legal moves, which are never empty. None lets a move out of turn go by."""


class RandomBot(Bot[Any]):
    def choose(self, view: Any, legal: Sequence[str]) -> str:
        return self.rng.choice(legal)
