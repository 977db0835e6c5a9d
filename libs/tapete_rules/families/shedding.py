"""Games of one deal, in which the aim is to be rid of every card."""

from tapete.games.v1.common_pb2 import DealScore
from tapete_rules.core.outcome import lowest, won_by
from tapete_rules.core.score_sheet import score_line
from tapete_rules.families.deals import DealtMatch


class SheddingMatch(DealtMatch):
    last_deal: DealScore | None = None

    def _end(self) -> None:
        """The fewest cards win."""
        sizes = self._hand_sizes()
        lines = [score_line("cards_left", [seat], size) for seat, size in enumerate(sizes)]
        self.last_deal = DealScore(deal=self.deals, lines=lines, totals=sizes)
        self._tell(self.last_deal)
        self._finish(won_by(lowest(sizes), sizes))
