"""Deal after deal of penalty points, until all seats but one have gone over a limit."""

from collections.abc import Sequence

from tapete.games.v1.common_pb2 import DealScore, ScoreLine
from tapete.games.v1.elimination_pb2 import EliminationStanding, RejoinOffered, SeatEliminated, SeatRejoined
from tapete_rules.core.outcome import Outcome, won_by
from tapete_rules.core.question import Question
from tapete_rules.families.deal import Deal

ANSWERS = ("rejoin", "quit")


class Elimination:
    """The penalty totals, and who goes out or may rejoin. The match takes `question` as its own.

    With no `limit`, as in an Express game, the match is a single deal.
    """

    def __init__(self, deal: Deal, limit: int | None, *, rejoining: bool) -> None:
        self.deal, self.limit, self.rejoining = deal, limit, rejoining
        self.scores = [0] * deal.seats
        self.last_deal: DealScore | None = None
        self.rejoined: list[int] = []
        self.question = Question(
            ANSWERS,
            default="rejoin",
            parting="quit",  # a seat that has left cannot be paid, so it does not keep the others playing
            code="must_rejoin_or_quit",
            sentence="You are over the limit, and must rejoin or quit.",
        )

    def score(
        self, lines: Sequence[ScoreLine], *, winners: Sequence[int], outright: bool = False
    ) -> Outcome | None:
        """Score a deal, and return the outcome if that ends the match.

        The deal's `winners` take the match if they have won `outright`, or if it has no limit.
        """
        for line in lines:
            self.scores[line.seats[0]] += line.points
        self.last_deal = DealScore(deal=self.deal.number, lines=lines, totals=self.scores)
        self.deal.events.tell(self.last_deal)
        if outright or self.limit is None:
            return won_by(winners, self.scores)
        return self._apply_limit(self.limit)

    def _apply_limit(self, limit: int) -> Outcome | None:
        seats = self.deal.seats_from(0)
        over = [seat for seat in seats if self.scores[seat] > limit]
        if len(seats) - len(over) < 2 or self.deal.is_last:
            best = min(self.scores[seat] for seat in seats)
            winners = [seat for seat in seats if self.scores[seat] == best]
            self._put_out([seat for seat in over if seat not in winners])
            return won_by(winners, self.scores)
        self.question.asked = [seat for seat in over if self.rejoining and seat not in self.rejoined]
        self._put_out([seat for seat in over if seat not in self.question.asked])
        if self.question.asked:
            self.deal.events.tell(self._offer())
        return None

    def _offer(self) -> RejoinOffered:
        total = max(self.scores[seat] for seat in self.deal.playing() if seat not in self.question.asked)
        return RejoinOffered(seats=self.question.asked, total=total)

    def answer(self, seat: int, answer: str) -> None:
        """Carry out a seat's answer to the offer to rejoin."""
        if answer == "rejoin":
            self.scores[seat] = self._offer().total
            self.rejoined.append(seat)
            self.deal.events.tell(SeatRejoined(seat=seat, total=self.scores[seat]))
        else:
            self._put_out([seat])
        self.question.asked.remove(seat)

    def _put_out(self, seats: Sequence[int]) -> None:
        self.deal.out += seats
        for seat in seats:
            self.deal.events.tell(SeatEliminated(seat=seat))

    def standing(self) -> EliminationStanding | None:
        """For a view: the limit, who is out, and any offer to rejoin. None if there is no limit."""
        if self.limit is None:
            return None
        offer = self._offer() if self.question.asked else None
        return EliminationStanding(limit=self.limit, out=self.deal.out, rejoined=self.rejoined, offer=offer)
