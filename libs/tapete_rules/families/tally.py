"""Keeping the score of each deal item by item, and the totals over a match."""

from abc import abstractmethod
from collections.abc import Iterable

from tapete.games.v1.common_pb2 import DealScore
from tapete_rules.core.options import Setup
from tapete_rules.core.outcome import won_by, won_by_highest
from tapete_rules.core.refusal import Parameter
from tapete_rules.core.score_sheet import score_line
from tapete_rules.families.deals import DealtMatch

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


class TalliedMatch(DealtMatch):
    """Deal follows deal until one leaves a winner. After the last that is allowed, the highest total wins."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.tally = Tally(self.seats)
        self._start_deal()

    @abstractmethod
    def _start_deal(self) -> None: ...

    @abstractmethod
    def _winners(self) -> Iterable[int] | None:
        """Asked when a deal has been scored. None means another deal."""

    def _score_deal(self) -> None:
        """Add the lines that can only be told once the last card is played."""

    def _end_deal(self) -> None:
        self._score_deal()
        self._tell(self.tally.close(self.deals))
        if winners := self._winners():
            self._finish(won_by(winners, self.tally.totals))
        else:
            self._deal_again()

    def _deal_again(self) -> None:
        if self.is_last_deal:
            self._finish(won_by_highest(self.tally.totals))
        else:
            self._start_deal()
