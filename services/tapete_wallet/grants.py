"""The orders about coins that players are given: the terms, the starting and daily grants, and who is barred."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tapete_log.accounts import ISSUED, of_player
from tapete_runtime.config.settings import Money
from tapete_runtime.limits.play_limit_errors import past_play_limit
from tapete_wallet import errors
from tapete_wallet.unit_of_work import NOT_YET, Bar, UnitOfWork, Wanted

_FOR_EVER = Bar(barred=True, version=NOT_YET)


@dataclass(slots=True)
class SetTerms:
    """Puts the settings' grants into the ledger, unless they are its latest terms already."""

    money: Money
    by: str
    why: str

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True

    def apply(self, uow: UnitOfWork) -> int:
        grants = self.money.starting_grant, self.money.daily_grant
        if uow.terms is None or (uow.terms.starting_grant, uow.terms.daily_grant) != grants:
            uow.set_terms(*grants, self.by, self.why)
        return 0


@dataclass(slots=True)
class SetBar:
    player: str
    bar: Bar

    def want(self, wanted: Wanted) -> None:
        wanted.bars.add(self.player)

    def apply(self, uow: UnitOfWork) -> int:
        uow.set_bar(self.player, self.bar)
        return 0


@dataclass(slots=True)
class OpenAccount:
    """Grants go to a credential once, so a player inherits what `earlier`, its deleted players, have had.

    It shares their limits too, and what they have staked counts even against a limit that is set later.

    Here and in DailyGrant, `money` counts only while the ledger has no terms.
    """

    player: str
    earlier: Sequence[str]
    day: date
    money: Money

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True
        wanted.accounts.update((of_player(self.player), ISSUED, *map(of_player, self.earlier)))
        if self.earlier:
            wanted.keys.update(_daily_key(player, self.day) for player in (self.player, *self.earlier))
            wanted.limits.update(map(of_player, (self.player, *self.earlier)))

    def apply(self, uow: UnitOfWork) -> int:
        if (account := of_player(self.player)) not in uow.accounts:
            uow.open_account(account)
            grant = (uow.terms or self.money).starting_grant
            if grant and not any(of_player(player) in uow.accounts for player in self.earlier):
                uow.post(f"grant:{self.player}", "grant", {account: grant, ISSUED: -grant})
        for player in self.earlier:
            # Their tokens are still good, and the lobby's own word may be late.
            uow.set_bar(player, _FOR_EVER)
            uow.share_limits(self.player, player)
            own = _daily_key(self.player, self.day)
            if _daily_key(player, self.day) in uow.outcomes and own not in uow.outcomes:
                uow.remember_refusal(own, 0, errors.key_reused(own))
        return 0


@dataclass(slots=True)
class DailyGrant:
    """Answers with the coins granted."""

    player: str
    day: date
    money: Money

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True
        wanted.keys.add(_daily_key(self.player, self.day))
        wanted.accounts.update((of_player(self.player), ISSUED))
        wanted.bars.add(self.player)

    def apply(self, uow: UnitOfWork) -> int:
        key, grant = _daily_key(self.player, self.day), (uow.terms or self.money).daily_grant
        if uow.bars.get(self.player, Bar()).barred:
            raise errors.barred()
        if (limits := uow.limits_of(self.player)) and limits.excluded_until:
            raise past_play_limit("SELF_EXCLUDED")
        if key in uow.outcomes:
            return 0
        if not grant:
            raise errors.no_daily_grant()
        uow.post(key, "daily_grant", {of_player(self.player): grant, ISSUED: -grant})
        return grant


def _daily_key(player: str, day: date) -> str:
    return f"daily:{player}:{day}"
