"""What a match tells its host: steps, the events in them, and the clock."""

from collections.abc import Collection
from typing import NamedTuple

from google.protobuf.message import Message

TIMEOUT = "timeout"
"""The move of a step in which a deadline passed and there was nothing to play."""


class Event(NamedTuple):
    """Something that happened. If `seats` is set, only they see `message`, and the rest see `otherwise`."""

    message: Message
    seats: Collection[int] | None = None
    otherwise: Message | None = None

    def seen_by(self, seat: int | None) -> Message | None:
        return self.message if self.seats is None or seat in self.seats else self.otherwise


class Step(NamedTuple):
    """One act: a seat's own, the house's for a seat (`by_house`), or the house's alone (`seat` is None).

    `move` can name hidden cards. Other seats are told the events, never the move.
    """

    seat: int | None
    move: str
    by_house: bool = False
    events: tuple[Event, ...] = ()


class Clock(NamedTuple):
    """The running deadline. `id` changes whenever it restarts, so one id is one turn."""

    id: int
    seconds: float
