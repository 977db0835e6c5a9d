"""Comparing the four hands of Mus, and what each round pays at the count."""

from collections.abc import Sequence

from tapete_rules.core.seating import pair_of, seats_of
from tapete_rules.families.mus.betting import PASSED, REFUSED, SEEN, Betting
from tapete_rules.families.mus.hands import PAIRS_NAMES, Holding, Round, holding, ranks_of, total
from tapete_rules.families.tally import Tally


class Showdown:
    def __init__(self, hands: Sequence[Sequence[str]], traditional: bool) -> None:
        self._ranks = [ranks_of(hand, traditional) for hand in hands]
        self._traditional = traditional

    def holding(self, seat: int, round_: Round) -> Holding:
        return holding(round_, self._ranks[seat], self._traditional)

    def owner(self, betting: Betting) -> int:
        """The pair that wins a round: by a refusal, or else by the best hand."""
        if betting.state == REFUSED:
            return betting.betting_pair
        # Of equal hands `max` keeps the first, which is the nearest after the dealer.
        return pair_of(max(betting.seats, key=lambda seat: self.holding(seat, betting.round).strength))

    def count(self, betting: Betting, tally: Tally) -> None:
        if not betting.seats:
            return
        round_, owners = betting.round, seats_of(self.owner(betting))
        if betting.state == SEEN:
            tally.add("bet_seen", owners, betting.stake, round=round_.value)
        if betting.state == PASSED and round_ in (Round.BIG, Round.SMALL):
            tally.add("no_bet", owners, 1, round=round_.value)
        if round_ is Round.POINT:
            tally.add("point", owners, 1)
        for seat in (seat for seat in betting.seats if seat in owners):
            worth = self.holding(seat, round_).worth
            if round_ is Round.PAIRS:
                tally.add("pairs", owners, worth, seat=seat, holding=PAIRS_NAMES[worth])
            elif round_ is Round.GAME:
                tally.add("game", owners, worth, seat=seat, total=total(self._ranks[seat]))
