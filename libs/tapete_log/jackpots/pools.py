"""A jackpot pool's arithmetic. Every change gives the next entry of its gapless journal."""

from typing import Literal

from tapete_log.record import Record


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

    def set_terms(self, start: int, ceiling: int, by: str, why: str) -> PoolEntry:
        """A pool's first entry, or a change. The house makes up a pool that holds less than its start."""
        if not 0 <= start <= ceiling:
            raise ValueError(f"A pool's start must be from 0 to its ceiling, {ceiling}, not {start}.")
        self.start, self.ceiling = start, ceiling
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
        self.amount = min(total, self.ceiling)
        self.reserve = total - self.amount
        self.seq += 1
        return PoolEntry(kind=kind, **self.model_dump(exclude={"type"}))
