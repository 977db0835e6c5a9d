"""The rulings on money that are made beside a log, from its result, so that they hold whichever clients played.

Version 1 is release 0.1.0's. Version 2 adds forfeits, dodging, a pool for each seat count, and pools that never fall.
It applies from the point that ledger and journal each mark when the upgrade is finished.
"""

from tapete.v1.events_pb2 import END_KIND_VOIDED, MatchEnded
from tapete_log.export_format import Terms
from tapete_log.table_log import NOT_READY
from tapete_rules import GAMES

FIRST_RULINGS, RULINGS = 1, 2


def forfeits_due(match: MatchEnded, terms: Terms | None) -> dict[str, int]:
    """By player, what the wallet adds to a settlement. `terms` are the ledger's latest before it, if it has any.

    A match that ended before the upgrade has none, since its news may have come from a table of 0.1.0.
    """
    if terms is None or match.ended_ms < terms.since:
        return {}
    return {seat.player_id: seat.forfeit for seat in match.seats if seat.forfeit}


def dodgers(match: MatchEnded) -> list[str]:
    """Who stopped a public staked table from starting: those who left it, or else those who were not ready.

    A room starts without them, so it has no dodgers.
    """
    if match.kind != END_KIND_VOIDED or match.void_reason != NOT_READY or match.private or not match.stake:
        return []
    if match.game in GAMES and GAMES[match.game].room:
        return []
    left = [seat.player_id for seat in match.seats if seat.left]
    return left or [seat.player_id for seat in match.seats if not seat.ready]
