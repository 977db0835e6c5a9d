"""Giving a player back what they lost in a match."""

from dataclasses import dataclass

from tapete_log.accounts import HOUSE, of_player
from tapete_log.rulings import DAY_MS, refund_key
from tapete_wallet import errors
from tapete_wallet.unit_of_work import Refunded, UnitOfWork, Wanted, fingerprint


@dataclass(slots=True)
class Refund:
    """Answers with the player's balance."""

    table: str
    player: str
    amount: int
    by: str
    why: str
    most_a_day: int | None

    def want(self, wanted: Wanted) -> None:
        wanted.keys.add(refund_key(self.table, self.player))
        wanted.accounts.update((of_player(self.player), HOUSE))
        wanted.refunders.add(self.by)

    def apply(self, uow: UnitOfWork) -> int:
        key, request = refund_key(self.table, self.player), fingerprint(f"{self.by}\n{self.why}")
        if earlier := uow.outcomes.get(key):
            if earlier.request != request:
                raise errors.already_refunded()
            return earlier.answer
        day, account = uow.now // DAY_MS, of_player(self.player)
        so_far = uow.refunders.get(self.by, Refunded()).on(day)
        if self.most_a_day is not None and so_far + self.amount > self.most_a_day:
            raise errors.refund_limit(self.amount, max(0, self.most_a_day - so_far))
        postings = {account: self.amount, HOUSE: -self.amount}
        balance = uow.post(
            key,
            "refund",
            postings,
            request=request,
            answer_with=account,
            table=self.table,
            by=self.by,
            why=self.why,
        )
        if self.most_a_day is not None:
            uow.refunders[self.by] = Refunded(day, so_far + self.amount)
        uow.credits[self.player] = uow.credits.get(self.player, 0) + self.amount
        return balance
