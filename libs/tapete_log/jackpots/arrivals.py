"""What the arrival of a settled match does to pools and streaks."""

from collections.abc import Mapping
from typing import Literal

from tapete.v1.events_pb2 import MatchEnded
from tapete_log.jackpots.pools import Pool, PoolEntry, pool_of
from tapete_log.jackpots.streaks import Streaks, waiting_of
from tapete_log.record import Record


class Arrival(Record):
    """The jackpot service heard of a staked match. The pool entries that this caused follow it."""

    type: Literal["arrival"] = "arrival"
    position: int
    at: int
    table: str


class Rulings(Record):
    """The point in the journal from which version 2 of the rulings applies. Every later period carries it in."""

    type: Literal["rulings"] = "rulings"
    position: int
    at: int
    version: Literal[2]
    by: str


def arrive(match: MatchEnded, pools: Mapping[str, Pool], streaks: Streaks, rulings: int) -> list[PoolEntry]:
    """Change `pools` and `streaks`, and give the journal's new entries. A match contributes before it wins.

    Raises ValueError, and changes nothing, for a match number that was used before or a pool that is not there.
    """
    pool = pool_of(match, rulings)
    if pool and pool not in pools:
        raise ValueError(f"The pool {pool} has no terms.")
    completed = streaks.arrive(waiting_of(match, rulings))
    entries = []
    if match.jackpot_share:
        entries.append(pools[pool].contribute(match.table_id, match.jackpot_share))
    if winners := [seat.player_id for seat in match.seats if seat.jackpot_winner]:
        entries.append(pools[pool].award(match.table_id, winners))
    return entries + [pools[result.pool].award(result.table, players) for result, players in completed]
