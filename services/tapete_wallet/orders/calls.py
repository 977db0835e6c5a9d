"""What callers ask of the ledger: adjustments, holds, and changes of a player's limits."""

from collections.abc import Callable
from dataclasses import dataclass

from tapete_log.accounts import HELD, ISSUED, of_player
from tapete_rpc.errors import TapeteError
from tapete_runtime.limits.play_limit_errors import past_play_limit
from tapete_wallet import errors
from tapete_wallet.play_limits import PlayLimits
from tapete_wallet.unit_of_work import UnitOfWork, Wanted, fingerprint


class Adjust:
    """Answers with the player's balance. With `tell`, the lobby hears of it if it is a credit."""

    __slots__ = ("account", "amount", "by", "key", "request", "told", "why")

    def __init__(self, key: str, player: str, amount: int, by: str, why: str, *, tell: bool = False) -> None:
        self.told = player if tell and amount > 0 else ""
        self.key, self.request = f"adjust:{key}", fingerprint(f"{player} {amount} {why}")
        self.account, self.amount, self.by, self.why = of_player(player), amount, by, why

    def want(self, wanted: Wanted) -> None:
        wanted.keys.add(self.key)
        wanted.accounts.update((self.account, ISSUED))

    def apply(self, uow: UnitOfWork) -> int:
        if (balance := uow.recall(self.key, self.request)) is not None:
            return balance
        try:
            balance = uow.post(
                self.key,
                "credit" if self.amount > 0 else "debit",
                {self.account: self.amount, ISSUED: -self.amount},
                request=self.request,
                answer_with=self.account,
                by=self.by,
                why=self.why,
            )
        except TapeteError as error:
            uow.remember_refusal(self.key, self.request, error)
            raise
        if self.told:
            uow.credits[self.told] = uow.credits.get(self.told, 0) + self.amount
        return balance


class PlaceHold:
    """Answers with the player's balance."""

    def __init__(self, hold: str, player: str, amount: int) -> None:
        self.key, self.request = f"hold:{hold}", fingerprint(f"{player} {amount}")
        self.hold, self.player, self.amount = hold, player, amount

    def want(self, wanted: Wanted) -> None:
        wanted.keys.add(self.key)
        wanted.holds.add(self.hold)
        wanted.accounts.update((of_player(self.player), HELD))

    def apply(self, uow: UnitOfWork) -> int:
        balance, account = uow.recall(self.key, self.request), of_player(self.player)
        if self.hold in uow.holds and uow.holds[self.hold].closed_by == "release":
            raise errors.hold_released(self.hold)
        if balance is not None:
            return balance
        postings = {account: -self.amount, HELD: self.amount}
        try:
            if (limits := uow.limits_of(self.player)) and (reason := limits.passed_by(self.amount)):
                raise past_play_limit(reason)
            balance = uow.post(
                self.key, "hold", postings, request=self.request, answer_with=account, holds=[self.hold]
            )
        except TapeteError as error:
            uow.remember_refusal(self.key, self.request, error)
            raise
        uow.open_hold(self.hold, self.player, self.amount)
        return balance


@dataclass(slots=True)
class ReleaseHold:
    hold: str

    def want(self, wanted: Wanted) -> None:
        wanted.holds.add(self.hold)
        wanted.accounts.add(HELD)

    def apply(self, uow: UnitOfWork) -> int:
        if (hold := uow.holds.get(self.hold)) is None:
            uow.add_tombstone(self.hold)
        elif hold.is_open:
            postings = {of_player(hold.player): hold.amount, HELD: -hold.amount}
            uow.post(f"release:{self.hold}", "release", postings, holds=[self.hold])
            uow.close_hold(self.hold, "release", hold.amount)
            uow.settle_hold(self.hold)
        return 0


@dataclass(slots=True)
class ChangeLimits:
    player: str
    change: Callable[[PlayLimits, int], None]
    """Given the limits and the time."""

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True
        wanted.accounts.add(of_player(self.player))
        wanted.limits.add(of_player(self.player))

    def apply(self, uow: UnitOfWork) -> int:
        if (limits := uow.limits_of(self.player)) is None:
            raise errors.unknown_player(self.player)
        self.change(limits, uow.now)
        return 0
