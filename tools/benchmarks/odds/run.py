"""What every part of the measurement is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Row = tuple[str, ...]


@dataclass(frozen=True)
class Run:
    size: int
    seed: str
    map: Callable[..., Iterator[Any]] = map
    """Each match has a seed of its own, so a pool's `map` gives the same figures."""
    game: str | None = None
    """The one game in which to measure the first seat."""
