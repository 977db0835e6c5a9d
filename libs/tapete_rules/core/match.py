"""A match in play: the one interface of every game.

A move is accepted exactly when its canonical spelling is among `legal_moves`, and that is decided before
anything changes. So a game states its rules once, in `_moves`; `_why_not` only words the refusal.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import ClassVar

from google.protobuf.message import Message

from tapete.games.v1.common_pb2 import DealScore
from tapete_rules.core.events import Events
from tapete_rules.core.notation import Notation
from tapete_rules.core.options import Setup
from tapete_rules.core.outcome import Outcome
from tapete_rules.core.refusal import IllegalMove, RulesFault, not_now
from tapete_rules.core.steps import TIMEOUT, Clock, Event, Step

TURN_SECONDS = 20
MOST_TURNS = 100_000
"""A match that has had more is taken never to end."""
MOST_LATE_MOVES = 1000
"""For one seat at one deadline. A turn that needs more is taken never to end."""


class Match(ABC):
    """One match of a game, from the deal to its outcome. Subclass it where several seats act at once.

    The subclass deals in `__init__`, sets `notation`, and writes the abstract methods. Only `_do`, `_house_step` and
    `_time_out` may change anything.
    """

    notation: Notation
    pauses: ClassVar[dict[type[Message], float]] = {DealScore: 4}
    """The seconds that players need to look at each kind of event. A table adds them to the next turn, and its bots
    wait them out. They are in no log, so they can be changed without a new version of the rules."""

    def __init__(self, setup: Setup) -> None:
        self.seats = setup.seats
        self.chance = setup.chance
        self._clock = Clock(0, TURN_SECONDS)
        self._outcome: Outcome | None = None
        self._events = Events()

    # The public face.

    def waiting_for(self) -> list[int]:
        """The seats whose clock runs: none, one or several."""
        return [] if self._outcome else self._waiting()

    def late_seats(self) -> list[int]:
        """The seats that `expire` would play for. With none, it takes the house's own step."""
        return [] if self._outcome else self._late()

    def clock(self) -> Clock | None:
        """The running deadline; None once the match is over."""
        return None if self._outcome else self._clock

    def legal_moves(self, seat: int) -> list[str]:
        """Every move that this seat may make now, which may be some even out of turn."""
        return self._moves(seat) if self._can_act(seat) else []

    def default_move(self, seat: int) -> str | None:
        """What the house plays for a late or absent seat; None where it plays nothing."""
        return self._default(seat) if self._can_act(seat) else None

    def parting_move(self, seat: int) -> str | None:
        """What the house plays for a seat that has left the table for good."""
        return self.default_move(seat)

    def play(self, seat: int, move: str) -> list[Step]:
        """Make a seat's move, or raise IllegalMove and change nothing."""
        self._check_can_act(seat)
        return [self._make(seat, move, by_house=False)]

    def expire(self) -> list[Step]:
        """The deadline passes: the house takes its step, or plays each late seat's whole turn."""
        if self._outcome:
            return []
        turn, late = self._clock.id, self._late()
        if not late:
            self._events.clear()
            move = self._house_step()
            return [Step(None, move, True, tuple(self._events))]
        steps = []
        for seat in late:
            made = 0
            while self._clock.id == turn and seat in self.waiting_for():
                self.check_progress(made := made + 1)
                steps.append(self.apply(Step(seat, self._default(seat) or TIMEOUT, True)))
        return steps

    def check_progress(self, late_moves: int = 0) -> None:
        """Raises RulesFault if the match seems endless, or a turn does in which the house has made `late_moves`."""
        if late_moves > MOST_LATE_MOVES:
            raise RulesFault(
                f"A turn of {type(self).__name__} has not ended after {MOST_LATE_MOVES:,} default moves. "
                "A move that ends a turn must give the next, or finish the match."
            )
        if self._clock.id > MOST_TURNS and not self._outcome:
            raise RulesFault(f"A match of {type(self).__name__} has not ended after {MOST_TURNS:,} turns.")

    def apply(self, step: Step) -> Step:
        """Replay a step, and return it with its events. Raises IllegalMove if it could not have happened."""
        if step.seat is None and not self._outcome:
            return self._replay_house_step(step.move)
        seat = self._check_can_act(step.seat)
        if step.by_house and step.move == TIMEOUT:
            return self._replay_timeout(seat)
        return self._make(seat, step.move, by_house=step.by_house)

    def view(self, seat: int | None) -> Message:
        """The game's view message, as this seat may see it. None is a spectator."""
        if seat is not None and not 0 <= seat < self.seats:
            raise ValueError(f"This match has no seat {seat}.")
        return self._view(seat)

    def outcome(self) -> Outcome | None:
        return self._outcome

    def time_to_look(self, events: Iterable[Event]) -> float:
        """Seconds, after a step with these events. A secret one counts for nothing, as the pause would betray it."""
        seconds = 0.0
        for event in events:
            if event.seats is None:
                seconds += self.pauses.get(type(event.message), 0)
        return seconds

    def cashed_out(self) -> Mapping[int, int]:
        """In a banked game, the chips of each seat that is out of the match for good."""
        return {}

    def standing_chips(self) -> Mapping[int, int]:
        """In a banked game, every seat's chips after the last finished round: what a void refunds."""
        return {}

    # What each game writes.

    @abstractmethod
    def _waiting(self) -> list[int]:
        """The seats whose clock runs. With none, the house takes its own step when the deadline passes."""

    @abstractmethod
    def _moves(self, seat: int) -> list[str]:
        """The seat's legal moves, each in its canonical spelling."""

    @abstractmethod
    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        """The rule that a readable but unlisted move breaks."""

    @abstractmethod
    def _do(self, seat: int, verb: str, *args: str) -> None:
        """Carry out a legal move. It is too late to refuse it: anything raised here is a fault in the game."""

    @abstractmethod
    def _default(self, seat: int) -> str | None:
        """A simple legal move. It is part of the versioned rules: the audit checks the house against it."""

    @abstractmethod
    def _view(self, seat: int | None) -> Message:
        """Built up from what the seat may see, never filtered down from the whole state."""

    # What only some games write.

    def _late(self) -> list[int]:
        """The seats that a passing deadline is held against. With none, the house takes its own step."""
        return self._waiting()

    def _house_step(self) -> str:
        """Take the house's own step, such as a ball, and return its move."""
        raise NotImplementedError(f"{type(self).__name__} always waits for a seat.")

    def _time_out(self, seat: int) -> None:
        """A late seat has no default move. It must not be waited for afterwards, on this clock."""
        raise NotImplementedError(f"{type(self).__name__} always has a default move.")

    # What a game calls.

    def _tell(self, message: Message) -> None:
        """Send everyone an event, which is any Protocol Buffers message. It must not be changed afterwards."""
        self._events.append(Event(message))

    def _tell_only(self, seats: Collection[int], message: Message, otherwise: Message | None = None) -> None:
        """Tell these seats a secret. Everyone else is told `otherwise`, if it is given."""
        self._events.tell_only(seats, message, otherwise)

    def _restart_clock(self, seconds: float = TURN_SECONDS) -> None:
        """A new turn begins."""
        self._clock = Clock(self._clock.id + 1, seconds)

    def _finish(self, outcome: Outcome) -> None:
        """End the match. The outcome's scores are those of the final view."""
        self._outcome = outcome

    def _can_act(self, seat: int) -> bool:
        return self._outcome is None and isinstance(seat, int) and 0 <= seat < self.seats

    def _check_can_act(self, seat: int | None) -> int:
        if self._outcome:
            raise IllegalMove("match_over", "The match is over.")
        if seat is None or not self._can_act(seat):
            raise IllegalMove("no_such_seat", f"This match has no seat {seat!r}.")
        return seat

    def _make(self, seat: int, text: str, *, by_house: bool) -> Step:
        move = self._accept(seat, text)
        self._events.clear()
        try:
            self._do(seat, *move.split())
        except Exception as error:  # even an IllegalMove, which would promise that nothing has changed
            raise RulesFault(
                f"{type(self).__name__} failed on a legal move of seat {seat}: {error!r}"
            ) from error
        return Step(seat, move, by_house, tuple(self._events))

    def _accept(self, seat: int, text: str) -> str:
        legal = self._moves(seat)
        if text in legal:
            return text
        move = self.notation.spell(text)
        if move in legal:
            return move
        verb, *args = move.split()
        try:
            refusal = self._why_not(seat, verb, *args)
        except IllegalMove:
            raise
        except Exception as error:  # no RulesFault, or a seat that is losing could stop the match at will
            raise not_now(verb) from error
        raise refusal

    def _replay_timeout(self, seat: int) -> Step:
        if seat not in self._late() or self._default(seat) is not None:
            raise IllegalMove("not_late", f"Seat {seat} cannot time out here.", seat=seat)
        self._events.clear()
        self._time_out(seat)
        return Step(seat, TIMEOUT, True, tuple(self._events))

    def _replay_house_step(self, logged: str) -> Step:
        """The step is drawn again from chance, so a match that refuses it is spent."""
        if self._late():
            raise IllegalMove("not_the_house", "A seat is waited for, so the house has no step of its own.")
        (step,) = self.expire()
        if step.move != logged:
            raise IllegalMove(
                "not_the_seed", f"The house's step here is {step.move!r}.", expected=step.move, found=logged
            )
        return step
