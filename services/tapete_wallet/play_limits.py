"""The limits that a player sets on their own play, and the totals that they are held to."""

from typing import Literal

from pydantic import BaseModel, Field

from tapete.v1 import play_limits_pb2 as pb
from tapete_log.rulings import DAY_MS

NO_LIMIT = 2**62
_STEP_MS = 15 * 60_000
"""Coins are added up by the quarter of an hour, so a check costs the same however much has been played."""


class DailyLimit(BaseModel):
    """One limit, and the coins that count against it: each for 24 hours from the end of its quarter of an hour."""

    coins: int = NO_LIMIT
    next_coins: int = NO_LIMIT
    changes_at: int = 0
    """When `next_coins`, which is then higher, takes over. 0 if no change is waiting."""
    counted: dict[int, int] = Field(default_factory=dict)
    """By when they stop counting."""

    def move_on(self, now: int) -> None:
        if 0 < self.changes_at <= now:
            self.coins, self.changes_at = self.next_coins, 0
        self.counted = {until: coins for until, coins in self.counted.items() if until > now and coins > 0}

    def count(self, coins: int, at: int) -> None:
        until = (at // _STEP_MS + 1) * _STEP_MS + DAY_MS
        self.counted[until] = max(self.counted.get(until, 0) + coins, 0)

    def change(self, coins: int, now: int) -> None:
        if coins <= self.coins:
            self.coins, self.next_coins, self.changes_at = coins, coins, 0
        elif coins != self.next_coins:
            self.next_coins, self.changes_at = coins, now + DAY_MS

    def absorb(self, other: "DailyLimit") -> None:
        """From now on it is never looser than either would have been."""
        self.coins, self.next_coins = min(self.coins, other.coins), min(self.next_coins, other.next_coins)
        self.changes_at = max(self.changes_at, other.changes_at) if self.next_coins > self.coins else 0
        for until, coins in other.counted.items():
            self.counted[until] = self.counted.get(until, 0) + coins

    def shown(self, at_stake: int = 0) -> pb.DailyLimit | None:
        if self.coins == NO_LIMIT:
            return None
        used = sum(self.counted.values()) + at_stake
        return pb.DailyLimit(
            coins=self.coins,
            used=used,
            left=max(self.coins - used, 0),
            changes_ms=self.changes_at,
            next_coins=self.next_coins if self.changes_at and self.next_coins != NO_LIMIT else None,
        )


class PlayLimits(BaseModel):
    """Those of one person: every player who has had one of their credentials shares them. It is stored as JSON."""

    format: Literal[1] = 1
    stake: DailyLimit = Field(default_factory=DailyLimit)
    loss: DailyLimit = Field(default_factory=DailyLimit)
    at_stake: int = 0
    """The coins in open holds and entries, which count as lost however old they are."""
    excluded_until: int = 0
    """0 once it has passed."""

    def move_on(self, now: int) -> None:
        """Let time pass. All else takes the limits as of the last such call."""
        self.stake.move_on(now)
        self.loss.move_on(now)
        if self.excluded_until <= now:
            self.excluded_until = 0

    def passed_by(self, stake: int) -> str:
        """The reason why so many more coins cannot be staked, or "". With 0, whether too many are already."""
        if self.excluded_until:
            return "SELF_EXCLUDED"
        if sum(self.stake.counted.values()) + stake > self.stake.coins:
            return "STAKE_LIMIT"
        if sum(self.loss.counted.values()) + self.at_stake + stake > self.loss.coins:
            return "LOSS_LIMIT"
        return ""

    def exclude(self, until: int) -> None:
        self.excluded_until = max(self.excluded_until, until)

    def count_stake(self, coins: int, at: int) -> None:
        self.stake.count(coins, at)
        self.at_stake += coins

    def count_result(self, coins: int, staked_at: int, paid: int, at: int) -> None:
        """A stake that comes back as it went was never staked. A win makes up for no other stake's loss."""
        self.at_stake -= coins
        if paid == coins:
            self.stake.count(-coins, staked_at)
        elif paid < coins:
            self.loss.count(coins - paid, at)

    def absorb(self, other: "PlayLimits") -> None:
        self.stake.absorb(other.stake)
        self.loss.absorb(other.loss)
        self.at_stake += other.at_stake
        self.exclude(other.excluded_until)

    def shown(self) -> pb.PlayLimits:
        return pb.PlayLimits(
            stake=self.stake.shown(),
            loss=self.loss.shown(self.at_stake),
            excluded_until_ms=self.excluded_until,
        )
