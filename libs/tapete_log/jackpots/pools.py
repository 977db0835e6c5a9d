"""A jackpot pool's arithmetic. Every change gives the next entry of its gapless journal."""

from typing import Literal

from tapete.v1.events_pb2 import JACKPOT_KIND_STREAK, MatchEnded
from tapete_log.accounts import SEATS_MARK
from tapete_log.record import Record
from tapete_log.rulings import FIRST_RULINGS

USUAL_SEATS = 4
"""The seat count whose pool has the plain name, and so inherits what all seat counts shared in 0.1.0."""


def pool_for_seats(pool: str, seats: int) -> str:
    """The journal's name for one seat count's part of `GAME:STAKE`."""
    return pool if seats in (0, USUAL_SEATS) else f"{pool}{SEATS_MARK}{seats}"


def pool_and_seats(name: str) -> tuple[str, int]:
    """The reverse of `pool_for_seats`, with 0 seats for the plain name."""
    pool, _, seats = name.partition(SEATS_MARK)
    return pool, int(seats or 0)


def pool_of(match: MatchEnded, rulings: int) -> str:
    """The journal's name for the pool and the streak that a match counts for, or ""."""
    is_split = rulings > FIRST_RULINGS and match.jackpot == JACKPOT_KIND_STREAK
    return pool_for_seats(match.pool, len(match.seats)) if is_split else match.pool


class PoolEntry(Record):
    """One at or before the header's `opened_position` is carried in, because the ledger may pay it now."""

    type: Literal["pool_entry"] = "pool_entry"
    position: int = 0
    """Its place among all the jackpot service's records, given as it is stored."""
    at: int = 0
    pool: str
    seq: int
    kind: Literal["terms", "contribution", "award"]
    table: str = ""
    contributed: int = 0
    prizes: dict[str, int] = {}
    """By player."""
    remainder: int = 0
    """The coins of a prize that do not divide, which go to the house."""
    funded: int = 0
    """What the house puts in."""
    by: str = ""
    why: str = ""
    start: int
    ceiling: int
    amount: int
    reserve: int
    """These four are the pool afterwards."""

    @property
    def moves_coins(self) -> bool:
        """Whether the wallet has a transfer to make. A contribution's coins moved with its settlement."""
        return bool(self.funded or self.remainder or any(self.prizes.values()))


class Pool(Record):
    type: Literal["pool"] = "pool"
    pool: str
    seq: int = 0
    start: int = 0
    ceiling: int = 0
    amount: int = 0
    reserve: int = 0

    def set_terms(self, start: int, ceiling: int, by: str, why: str, rulings: int) -> PoolEntry:
        """A pool's first entry, or a change. The house makes up a pool that holds less than its start.

        A pool that holds more than its ceiling keeps that until it is won. Under the first rulings it fell.
        """
        if not 0 <= start <= ceiling:
            raise ValueError(f"A pool's start must be from 0 to its ceiling, {ceiling}, not {start}.")
        self.start, self.ceiling = start, ceiling
        if rulings == FIRST_RULINGS:
            self.amount, self.reserve = 0, self.amount + self.reserve
        funded = max(0, start - self.amount - self.reserve)
        return self._add(funded, "terms").model_copy(update={"funded": funded, "by": by, "why": why})

    def contribute(self, table: str, coins: int) -> PoolEntry:
        return self._add(coins, "contribution").model_copy(update={"table": table, "contributed": coins})

    def award(self, table: str, players: list[str]) -> PoolEntry:
        """The winners share the pool. The next starts from the house's amount and the overflow."""
        each, remainder = divmod(self.amount, len(players))
        self.amount = 0
        won = {"table": table, "prizes": dict.fromkeys(players, each), "remainder": remainder}
        return self._add(self.start, "award").model_copy(update={**won, "funded": self.start})

    def _add(self, coins: int, kind: Literal["terms", "contribution", "award"]) -> PoolEntry:
        total = self.amount + self.reserve + coins
        self.amount = max(self.amount, min(total, self.ceiling))
        self.reserve = total - self.amount
        self.seq += 1
        return PoolEntry(kind=kind, **self.model_dump(exclude={"type"}))
