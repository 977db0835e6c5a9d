"""One player as the rest of the run sees it: where it sits, what it has recorded, and how it is told to misbehave."""

import asyncio
import random
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from chaos.clients.records import Record
from chaos.clients.series import Series
from tapete_client import Addresses, Table


class GameChoice(NamedTuple):
    game: str
    seats: int
    against_bots: bool = False


class Manner(Enum):
    PLAYS = auto()
    STAYS_AWAY = auto()
    WITHDRAWS = auto()


class EntrantChoice(NamedTuple):
    series: Series
    manner: Manner


@dataclass
class PlayerState:
    choice: GameChoice | EntrantChoice
    addresses: Addresses
    rng: random.Random
    record: Record = field(default_factory=Record)
    table: Table | None = None
    is_missing: bool = False
    repeats_until: float = 0.0
    absence: asyncio.Future[tuple[float, bool]] = field(default_factory=asyncio.Future)
    """Given the arguments of `go_missing`, and replaced once the player is back."""

    def go_missing(self, seconds: float, *, stays_connected: bool) -> None:
        """With no goodbye. One that stays connected keeps a stream open at its seat, and reads none of it."""
        if not self.absence.done():
            self.absence.set_result((seconds, stays_connected))
