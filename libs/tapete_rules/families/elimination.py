"""Deal after deal of penalty points, until all seats but one have gone over a limit."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from tapete.games.v1.common_pb2 import DealScore, ScoreLine
from tapete.games.v1.elimination_pb2 import EliminationStanding, RejoinOffered, SeatEliminated, SeatRejoined
from tapete_rules.core.options import Setup
from tapete_rules.core.outcome import won_by
from tapete_rules.core.refusal import IllegalMove, not_now, not_your_turn
from tapete_rules.families.deals import DealtMatch

ANSWERS = ("rejoin", "quit")


class EliminationMatch(DealtMatch):
    """A game writes the turns of one deal, and ends it with `_score`. All between deals is done here."""

    rejoining: ClassVar[bool] = True
    limit: int | None
    """None in an Express game, which is a single deal."""

    def __init__(self, setup: Setup) -> None:
        self.out: list[int] = []  # first, because order of play depends on it
        super().__init__(setup)
        self.scores = [0] * self.seats
        self.last_deal: DealScore | None = None
        self.rejoined: list[int] = []
        self.asked: list[int] = []
        self._start_deal()

    # What each game writes.

    @abstractmethod
    def _start_deal(self) -> None: ...

    @abstractmethod
    def _take_turn(self, verb: str, *args: str) -> None: ...

    # Whose move it is.

    def _in_from(self, first: int) -> list[int]:
        return [seat for seat in super()._in_from(first) if seat not in self.out]

    def _after(self, seat: int) -> int:
        following = super()._after(seat)
        return self._after(following) if following in self.out else following

    def _waiting(self) -> list[int]:
        return list(self.asked) or [self.turn]

    def _moves(self, seat: int) -> list[str]:
        if self.asked:
            return list(ANSWERS) if seat in self.asked else []
        return super()._moves(seat)

    def _why_not(self, seat: int, verb: str, *args: str) -> IllegalMove:
        if verb in ANSWERS:
            return not_now(verb)
        if seat in self.asked:
            return IllegalMove("must_rejoin_or_quit", "You are over the limit, and must rejoin or quit.")
        return not_your_turn() if self.asked else super()._why_not(seat, verb, *args)

    def _default(self, seat: int) -> str | None:
        if self.asked:
            return "rejoin" if seat in self.asked else None
        return super()._default(seat)

    def parting_move(self, seat: int) -> str | None:
        """A seat that has left cannot be paid, so it does not keep the others playing."""
        return "quit" if seat in self.asked else self.default_move(seat)

    def _do(self, seat: int, verb: str, *args: str) -> None:
        if self.asked:
            self._answer(seat, verb)
        else:
            self._take_turn(verb, *args)

    # Between deals.

    def _score(self, lines: Sequence[ScoreLine], *, winners: Sequence[int], outright: bool = False) -> None:
        """End the deal. Its `winners` take the match if they have won `outright`, or if it has no limit."""
        for line in lines:
            self.scores[line.seats[0]] += line.points
        self.last_deal = DealScore(deal=self.deals, lines=lines, totals=self.scores)
        self._tell(self.last_deal)
        if outright or self.limit is None:
            self._finish(won_by(winners, self.scores))
        else:
            self._apply_limit(self.limit)

    def _apply_limit(self, limit: int) -> None:
        seats = self._in_from(0)
        over = [seat for seat in seats if self.scores[seat] > limit]
        if len(seats) - len(over) < 2 or self.is_last_deal:
            best = min(self.scores[seat] for seat in seats)
            winners = [seat for seat in seats if self.scores[seat] == best]
            self._put_out([seat for seat in over if seat not in winners])
            self._finish(won_by(winners, self.scores))
            return
        self.asked = [seat for seat in over if self.rejoining and seat not in self.rejoined]
        self._put_out([seat for seat in over if seat not in self.asked])
        if self.asked:
            self._tell(self._offer())
            self._restart_clock()
        else:
            self._start_deal()

    def _offer(self) -> RejoinOffered:
        total = max(self.scores[seat] for seat in self._playing() if seat not in self.asked)
        return RejoinOffered(seats=self.asked, total=total)

    def _answer(self, seat: int, answer: str) -> None:
        if answer == "rejoin":
            self.scores[seat] = self._offer().total
            self.rejoined.append(seat)
            self._tell(SeatRejoined(seat=seat, total=self.scores[seat]))
        else:
            self._put_out([seat])
        self.asked.remove(seat)
        if not self.asked:
            self._start_deal()

    def _put_out(self, seats: Sequence[int]) -> None:
        self.out += seats
        for seat in seats:
            self._tell(SeatEliminated(seat=seat))

    def _standing(self) -> EliminationStanding | None:
        if self.limit is None:
            return None
        offer = self._offer() if self.asked else None
        return EliminationStanding(limit=self.limit, out=self.out, rejoined=self.rejoined, offer=offer)
