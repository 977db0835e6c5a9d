"""What counts as what, in a player's records."""

from tapete.v1.events_pb2 import END_KIND_FINISHED, MatchEnded, SeatResult
from tapete_rules import GAMES, StakeKind


def is_ranked_by_score(game: str) -> bool:
    """A plug-in may have been removed since its matches were played."""
    return game in GAMES and GAMES[game].stake is StakeKind.NONE


def counts(match: MatchEnded) -> bool:
    """Whether it counts in its players' own statistics."""
    return match.kind == END_KIND_FINISHED and not any(seat.bot for seat in match.seats)


def is_ranked(match: MatchEnded) -> bool:
    """Leaderboards count only what a player cannot arrange."""
    return counts(match) and not match.private


def has_won(seat: SeatResult) -> bool:
    return seat.winner and not seat.left
