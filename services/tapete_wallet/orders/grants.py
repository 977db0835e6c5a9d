"""The orders about coins that players are given: the terms, grants, top-ups and rewards, and who is barred."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from tapete.v1.events_pb2 import MatchEnded
from tapete_log.accounts import HOUSE, ISSUED, of_player
from tapete_log.rulings import Received, beat_the_bots, top_up_due
from tapete_rpc.errors import TapeteError
from tapete_runtime.config.economy import Money
from tapete_runtime.limits.play_limit_errors import past_play_limit
from tapete_runtime.rpc.fields import checked_id
from tapete_wallet import errors
from tapete_wallet.unit_of_work import NOT_YET, Bar, UnitOfWork, Wanted

_FOR_EVER = Bar(barred=True, version=NOT_YET)


def grants_in(money: Money) -> dict[str, int]:
    """The limits of what is not given are left at 0."""
    return {
        "starting_grant": money.starting_grant,
        "daily_grant": money.daily_grant,
        "reward": money.reward,
        "rewards_per_day": money.reward and money.rewards_per_day,
        "top_up": money.top_up,
        "broke_below": money.top_up and min(money.broke_below, money.top_up),
        "top_up_every_ms": money.top_up and round(money.top_up_hours * 3_600_000),
    }


@dataclass(slots=True)
class SetTerms:
    """Puts the settings' grants into the ledger, unless they are its latest terms already."""

    money: Money
    by: str
    why: str

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True

    def apply(self, uow: UnitOfWork) -> int:
        grants = grants_in(self.money)
        if uow.terms is None or uow.terms.model_dump(include=set(grants)) != grants:
            uow.set_terms(grants, self.by, self.why)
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
            wanted.keys.update(daily_key(player, self.day) for player in (self.player, *self.earlier))
            wanted.received.update((self.player, *self.earlier))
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
            if had := uow.received.get(player):
                uow.received[self.player] = had.joined(uow.received.get(self.player, Received()))
            own = daily_key(self.player, self.day)
            if daily_key(player, self.day) in uow.outcomes and own not in uow.outcomes:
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
        wanted.keys.add(daily_key(self.player, self.day))
        wanted.accounts.update((of_player(self.player), ISSUED))
        wanted.bars.add(self.player)

    def apply(self, uow: UnitOfWork) -> int:
        key, grant = daily_key(self.player, self.day), (uow.terms or self.money).daily_grant
        if refusal := _refusal(uow, self.player):
            raise refusal
        if key in uow.outcomes:
            return 0
        if not grant:
            raise errors.no_daily_grant()
        uow.post(key, "daily_grant", {of_player(self.player): grant, ISSUED: -grant})
        return grant


@dataclass(slots=True)
class TopUp:
    """Answers with the coins granted."""

    player: str

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True
        wanted.accounts.update((of_player(self.player), ISSUED))
        wanted.bars.add(self.player)
        wanted.received.add(self.player)

    def apply(self, uow: UnitOfWork) -> int:
        name, terms, had = of_player(self.player), uow.terms, uow.received.get(self.player, Received())
        if refusal := _refusal(uow, self.player):
            raise refusal
        if not (terms and terms.top_up):
            raise errors.no_top_up()
        if uow.now < had.next_top_up_at(terms):
            return 0
        if (account := uow.accounts.get(name)) is None:
            raise errors.unknown_player(self.player)
        if not (grant := top_up_due(terms, coins := account.balance + account.held + account.entered)):
            raise errors.not_broke(coins, terms.broke_below)
        uow.post(f"top_up:{self.player}:{uow.now}", "top_up", {name: grant, ISSUED: -grant})
        uow.received[self.player] = had._replace(topped_up_at=uow.now)
        return grant


class Reward:
    """For a match in which a player beat the bots. One that earns nothing is no error."""

    def __init__(self, match: MatchEnded) -> None:
        self.match, self.key = match, f"reward:{checked_id('table_id', match.table_id)}"
        self.player = checked_id("player_id", beat_the_bots(match))

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True
        wanted.keys.add(self.key)
        wanted.accounts.update((of_player(self.player), HOUSE))
        wanted.bars.add(self.player)
        wanted.received.add(self.player)

    def apply(self, uow: UnitOfWork) -> int:
        name, terms, had = of_player(self.player), uow.terms, uow.received.get(self.player, Received())
        if not terms or self.match.ended_ms < terms.since or self.key in uow.outcomes:
            return 0
        if (
            name in uow.accounts
            and not _refusal(uow, self.player)
            and (coins := had.reward_due(terms, uow.now))
        ):
            paid = {name: coins, HOUSE: -coins}
            uow.post(self.key, "reward", paid, table=self.match.table_id, caused_at=self.match.ended_ms)
            uow.received[self.player] = had.with_reward(coins, uow.now)
        return 0


def _refusal(uow: UnitOfWork, player: str) -> TapeteError | None:
    """Why a player is to be given nothing."""
    if uow.bars.get(player, Bar()).barred:
        return errors.barred()
    if (limits := uow.limits_of(player)) and limits.excluded_until:
        return past_play_limit("SELF_EXCLUDED")
    return None


def daily_key(player: str, day: date) -> str:
    return f"daily:{player}:{day}"
