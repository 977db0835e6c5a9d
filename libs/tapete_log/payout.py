"""Who gets which coins when a match ends: version 1 of the payout, and the forfeits beside it."""

from collections.abc import Collection, Iterator, Mapping, Sequence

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
    _, rake, jackpot = _pot_and_cuts(opening)
    paid = [0] * len(opening.seats)
    for prize, winners in _prizes(opening, outcome, left):
        for seat in winners:
            paid[seat] += prize // len(winners)
    return Payout(seats=paid, rake=rake, jackpot=jackpot)


def forfeits_of(opening: Opening, outcome: Outcome, left: Sequence[int]) -> list[int]:
    """Each seat's part of the prizes whose winners all left. `left` is in the order of leaving.

    Such a prize goes equally to all who stayed, or else to the last to leave. The log's payout leaves it with the
    house, and has to: clients of 0.1.0 check that. So the wallet passes it on, in a transfer of its own.
    """
    forfeits = [0] * len(opening.seats)
    if left and opening.stake and opening.kind.stake is not StakeKind.BANKED:
        heirs = sorted(set(range(len(opening.seats))) - set(left)) or [left[-1]]
        for prize, winners in _prizes(opening, outcome, left):
            for seat in () if winners else heirs:
                forfeits[seat] += prize // len(heirs)
    return forfeits


def coins_to_win(opening: Opening, basis_points: int = WHOLE) -> int:
    """What a share of the pot is worth after rake and jackpot share. A banked game has no pot."""
    if opening.kind.stake is StakeKind.BANKED:
        return 0
    pot, rake, jackpot = _pot_and_cuts(opening)
    return (pot - rake - jackpot) * basis_points // WHOLE


def _pot_and_cuts(opening: Opening) -> tuple[int, int, int]:
    pot = sum(opening.cost(seat) for seat in range(len(opening.seats)))
    return pot, pot * opening.rake // WHOLE, pot * opening.jackpot_share // WHOLE


def _prizes(opening: Opening, outcome: Outcome, left: Collection[int]) -> Iterator[tuple[int, list[int]]]:
    """Each share of the pot in coins, with those of its winners who stayed."""
    for share in outcome.prizes:
        assert isinstance(share, Share)
        yield coins_to_win(opening, share.basis_points), [s for s in share.seats if s not in left]


def refund_of(opening: Opening, chips: Mapping[int, int]) -> Payout:
    """Each seat gets its chips if it has any, and otherwise what it put up."""
    seats = range(len(opening.seats))
    paid = [chips.get(seat, opening.cost(seat)) if opening.stake else 0 for seat in seats]
    return Payout(seats=paid, rake=0, jackpot=0)
