"""Keeping the score of each deal item by item, and the totals over a match."""

from collections.abc import Iterable

from tapete.games.v1.common_pb2 import DealScore
from tapete_rules.core.outcome import Outcome, won_by, won_by_highest
from tapete_rules.core.refusal import Parameter
from tapete_rules.core.score_sheet import score_line

_Item = tuple[str, tuple[int, ...], tuple[tuple[str, Parameter], ...]]


class Tally:
    """Points only ever arrive as lines, so a deal's lines always add up to the change in the totals."""

    def __init__(self, seats: int) -> None:
        self.totals = [0] * seats
        self.this_deal = [0] * seats
        self.running = [0] * seats
        self.last_deal: DealScore | None = None
        self._lines: dict[_Item, int] = {}

    def add(self, code: str, seats: tuple[int, ...], points: int, **params: Parameter) -> None:
        """An item that is scored again, for the same seats and parameters, adds to its first line."""
        item = code, seats, tuple(params.items())
        self._lines[item] = self._lines.get(item, 0) + points
        for seat in seats:
            self.this_deal[seat] += points
            self.running[seat] += points

    def close(self, deal: int) -> DealScore:
        """The deal is over: its points join the totals."""
        lines = [
            score_line(code, seats, points, **dict(params))
            for (code, seats, params), points in self._lines.items()
        ]
        self.totals = list(self.running)
        self.this_deal = [0] * len(self.totals)
        self._lines = {}
        self.last_deal = DealScore(deal=deal, lines=lines, totals=self.totals)
        return self.last_deal

    def outcome(self, winners: Iterable[int] | None, *, last_deal: bool) -> Outcome | None:
        """How the match ends after a deal, or None. With no winners after the last deal, the highest total wins."""
        if winners:
            return won_by(winners, self.totals)
        return won_by_highest(self.totals) if last_deal else None
