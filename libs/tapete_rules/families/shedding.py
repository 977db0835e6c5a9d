"""Games of one deal, in which the aim is to be rid of every card."""

from tapete.games.v1.common_pb2 import DealScore
from tapete_rules.core.outcome import Outcome, lowest, won_by
from tapete_rules.core.score_sheet import score_line
from tapete_rules.families.deal import Deal


class Shedding:
    """The score of a shedding game: the cards that each seat has left."""

    def __init__(self, deal: Deal) -> None:
        self.deal = deal
        self.last_deal: DealScore | None = None

    def score(self) -> Outcome:
        """Tell the seats the score. The fewest cards win."""
        sizes = self.deal.hand_sizes()
        lines = [score_line("cards_left", [seat], size) for seat, size in enumerate(sizes)]
        self.last_deal = DealScore(deal=self.deal.number, lines=lines, totals=sizes)
        self.deal.events.tell(self.last_deal)
        return won_by(lowest(sizes), sizes)
