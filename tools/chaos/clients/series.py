"""The tournaments that a run holds: three series, each with players of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

from tapete.v1.tournaments_pb2 import TournamentTerms
from tapete_client import tournament_terms


@dataclass
class Series:
    name: str
    players: int
    """The first of them never asks for a seat, and the second withdraws."""
    terms: Sequence[TournamentTerms]
    """Taken in turn, and given a time to start."""
    is_cancelled: bool = False
    """The operator calls each one off, before its start or after."""
    latest: str = ""
    has_ended: bool = False
    """No more will be opened."""


def all_series() -> list[Series]:
    """The coins do not divide evenly, so that prizes are rounded."""
    usual = TournamentTerms(entry=70, rake=700, prizes=[5000, 3000, 2000], added=33, call_seconds=4)
    knockout = tournament_terms("knockout", "domino-express", seats=2)
    full_of_pairs = tournament_terms("knockout", "brisca", seats=4, most_entrants=8)
    arena = tournament_terms("arena", "domino-express", seats=2, seconds=8)
    arena_of_pairs = tournament_terms("arena", "brisca", seats=4, seconds=15)
    for terms in (knockout, full_of_pairs, arena, arena_of_pairs):
        terms.MergeFrom(usual)
    return [
        Series("knockout", 8, [knockout, knockout, full_of_pairs]),
        Series("arena", 7, [arena, arena, arena_of_pairs]),
        Series("cancelled", 4, [knockout, arena], is_cancelled=True),
    ]
