"""Who gets which coins when a match ends: version 1 of the payout."""

from collections.abc import Collection, Mapping

from tapete_log.opening import Opening
from tapete_log.record import Record
from tapete_rules import Chips, Outcome, Share, StakeKind
from tapete_rules.core.outcome import WHOLE


class Payout(Record):
    """The house takes what is left of the stakes, or in a banked game makes up what is missing."""

    seats: list[int]
    rake: int
    jackpot: int


def payout_of(opening: Opening, outcome: Outcome, left: Collection[int]) -> Payout:
    if not opening.stake or opening.kind.stake is StakeKind.BANKED:
        return refund_of(opening, {won.seat: won.amount for won in outcome.prizes if isinstance(won, Chips)})
    pot = sum(opening.cost(seat) for seat in range(len(opening.seats)))
    rake, jackpot = pot * opening.rake // WHOLE, pot * opening.jackpot_share // WHOLE
    paid = [0] * len(opening.seats)
    for share in outcome.prizes:
        assert isinstance(share, Share)
        prize = (pot - rake - jackpot) * share.basis_points // WHOLE
        winners = [seat for seat in share.seats if seat not in left]
        for seat in winners:
            paid[seat] += prize // len(winners)
    return Payout(seats=paid, rake=rake, jackpot=jackpot)


def refund_of(opening: Opening, chips: Mapping[int, int]) -> Payout:
    """Each seat gets its chips if it has any, and otherwise what it put up."""
    seats = range(len(opening.seats))
    paid = [chips.get(seat, opening.cost(seat)) if opening.stake else 0 for seat in seats]
    return Payout(seats=paid, rake=0, jackpot=0)
