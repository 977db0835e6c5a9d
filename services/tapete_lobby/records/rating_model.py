"""How a match changes its players' ratings: Weng and Lin's Plackett-Luce model, by `openskill`. It has no I/O."""

from collections.abc import Sequence
from dataclasses import dataclass

from openskill.models import PlackettLuce

from tapete.v1.events_pb2 import SeatResult

SETTLED_AFTER = 10
"""Matches."""
_START, _POINTS_A_MU = 1500, 30
_MODEL = PlackettLuce()
_WON, _STAYED, _LEFT = 1, 2, 3


@dataclass
class Rating:
    id: str
    """`PLAYER/GAME`."""
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    matches: int = 0

    @property
    def points(self) -> int:
        return round(_START + _POINTS_A_MU * (self.mu - _MODEL.mu))

    @property
    def is_settled(self) -> bool:
        return self.matches >= SETTLED_AFTER


def rate(ratings: Sequence[Rating], seats: Sequence[SeatResult], *, in_pairs: bool) -> None:
    """Change each seat's rating. Winners come first, then the others who stayed, and leavers last.

    One who leaves a pair is rated as if the pair had come last. Their partner is rated by how it really did.
    """
    places = [_LEFT if seat.left else _WON if seat.winner else _STAYED for seat in seats]
    sides = [[0, 2], [1, 3]] if in_pairs else [[seat] for seat in range(len(seats))]
    ranks = [min(places[seat] for seat in side) for side in sides]
    after = _rated(ratings, sides, ranks)
    for number, side in enumerate(sides):
        for seat in side:
            if places[seat] != ranks[number]:
                after[seat] = _rated(ratings, sides, [*ranks[:number], _LEFT, *ranks[number + 1 :]])[seat]
    for seat, rating in enumerate(ratings):
        (rating.mu, rating.sigma), rating.matches = after[seat], rating.matches + 1


def _rated(
    ratings: Sequence[Rating], sides: list[list[int]], ranks: list[int]
) -> dict[int, tuple[float, float]]:
    teams = [[_MODEL.rating(ratings[seat].mu, ratings[seat].sigma) for seat in side] for side in sides]
    rated = _MODEL.rate(teams, ranks=[float(rank) for rank in ranks])
    return {
        seat: (each.mu, each.sigma)
        for side, team in zip(sides, rated, strict=True)
        for seat, each in zip(side, team, strict=True)
    }
