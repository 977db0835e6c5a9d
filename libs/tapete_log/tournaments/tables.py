"""A tournament's tables: their ids, and who has done best at one.

They are public tables with no stake, so their logs are like any other's. The id is what binds a log to its
tournament: the table's seed, hash chain and seal all depend on it.
"""

import re
from collections.abc import Sequence
from typing import Any

from tapete.v1.events_pb2 import END_KIND_FINISHED, END_KIND_VOIDED, MatchEnded
from tapete_log.opening import Opening
from tapete_log.table_log import NOT_READY
from tapete_log.tournaments.steps import Result
from tapete_log.tournaments.terms import TournamentTerms

_TABLE_ID = re.compile(r"tournament_(.+)_[0-9]+")


def table_id(tournament: str, number: int) -> str:
    return f"tournament_{tournament}_{number}"


def tournament_of(table: str) -> str:
    """Empty for a table of no tournament."""
    found = _TABLE_ID.fullmatch(table)
    return found[1] if found else ""


def table_terms(terms: TournamentTerms | Opening) -> dict[str, Any]:
    """What a tournament and each of its tables must agree on."""
    options = {name: int(value) for name, value in terms.options.items()}
    return {
        "game": terms.game,
        "rules": terms.rules,
        "options": options,
        "clock_percent": terms.clock_percent,
    }


def result_of(match: MatchEnded) -> Result:
    """When the operator or a fault of the server has voided a match, nobody is absent, and so all play again."""
    seats, finished = list(enumerate(match.seats)), match.kind == END_KIND_FINISHED
    absent = [number for number, seat in seats if seat.left]
    if match.kind == END_KIND_VOIDED and match.void_reason == NOT_READY:
        absent = absent or [number for number, seat in seats if not seat.ready]
    elif not finished and not all(seat.left or seat.bot for seat in match.seats):
        absent = []
    return Result(
        ended_at=match.ended_ms,
        finished=finished,
        scores=[seat.score for seat in match.seats] if finished else [],
        winners=[number for number, seat in seats if seat.winner],
        absent=absent,
    )


def best_seats(players: Sequence[str], result: Result) -> list[int]:
    """Of a finished match: the people who stayed and won.

    If only bots and leavers won, it is those who came nearest to a winning score, since some games are won low.
    """
    stayed = [seat for seat, player in enumerate(players) if player and seat not in result.absent]
    if won := [seat for seat in stayed if seat in result.winners]:
        return won
    behind = {
        seat: min((abs(result.scores[seat] - result.scores[each]) for each in result.winners), default=0)
        for seat in stayed
    }
    return [seat for seat in stayed if behind[seat] == min(behind.values())]
