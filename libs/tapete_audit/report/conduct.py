"""What the rules allow in a match, but an auditor should see."""

from typing import NamedTuple

from tapete_audit.report.unusual import of_table
from tapete_log import entries as kinds
from tapete_log.opening import Opening
from tapete_log.table_log import NOT_READY, TableLog


class Conduct(NamedTuple):
    moves: int = 0
    late: int = 0
    terms: str = ""
    voided_by: str = ""
    withheld: tuple[str, ...] = ()
    unusual: tuple[str, ...] = ()
    sealed_by: str = ""


def conduct_of(state: TableLog, moves: int, late: int) -> Conduct:
    if state.last.kind == kinds.ABORT:
        return Conduct()
    ending = state.last.data if isinstance(state.last.data, dict) else {}
    was_waited_for = state.match is not None or ending.get("why") == NOT_READY
    seats = enumerate(state.opening.seats) if was_waited_for else ()
    return Conduct(
        moves=moves,
        late=late,
        terms=_terms(state.opening),
        voided_by=ending.get("by", ""),
        withheld=tuple(seat.player for number, seat in seats if seat.seed_hash and number not in state.seeds),
        unusual=tuple(of_table(state.opening)) if state.opening.stake else (),
    )


def _terms(opening: Opening) -> str:
    """The operator's choices for a staked table, but for those that are the game's defaults."""
    if not opening.stake:
        return ""
    defaults = {
        "clock_percent": 100,
        "streak_opponents": min(1, opening.streak_wins),
        **opening.kind.complete({}),
    }
    chosen = {
        "clock_percent": opening.clock_percent,
        "streak_opponents": opening.streak_opponents,
        **opening.options,
    }
    changed = [
        f"{name} {str(chosen[name]).lower()}" for name in sorted(chosen) if chosen[name] != defaults[name]
    ]
    return ", ".join(
        [f"rake {opening.rake / 100:g}%", f"jackpot share {opening.jackpot_share / 100:g}%", *changed]
    )
