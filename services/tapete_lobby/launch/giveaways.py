"""The launch checks of what the house gives away: rewards, top-ups, and the coins that it adds to tournaments."""

import math
from collections.abc import Iterator

from tapete_lobby.launch.deployment import Deployment, Fault
from tapete_log.rulings import is_rewarded
from tapete_runtime.config.economy import Money


def top_ups_a_day(money: Money) -> int:
    """The most coins that they can bring one account."""
    return money.top_up * math.ceil(24 / money.top_up_hours)


def first_day_coins(money: Money) -> int:
    """All that a new account can be given in a day."""
    rewards = money.rewards_per_day if money.reward else 0
    return money.starting_grant + money.daily_grant + rewards + top_ups_a_day(money)


def rewards_too_rich(deployment: Deployment) -> Iterator[Fault]:
    money = deployment.settings.money
    stakes = [
        stake for offer in deployment.staked() if is_rewarded(offer.game) for stake in offer.stakes if stake
    ]
    if stakes and min(money.reward, money.rewards_per_day) >= min(stakes):
        yield Fault(
            f"Beating the bots pays {money.reward:,} coins at no risk, which is more than a player wins from one "
            f"opponent at a table of {min(stakes):,}. Lower money.reward."
        )
    if money.reward and money.rewards_per_day > money.starting_grant:
        yield Fault(
            f"A script can beat the bots for {money.rewards_per_day:,} coins a day on each account, which is more "
            "than a new account gets. Lower money.rewards_per_day."
        )


def top_ups_can_be_farmed(deployment: Deployment) -> Iterator[Fault]:
    money = deployment.settings.money
    if (coins := top_ups_a_day(money)) > money.starting_grant:
        yield Fault(
            f"An account that keeps losing to a friend is topped up by {coins:,} coins a day, which is more than a "
            "new account gets. Lower money.top_up, or raise money.top_up_hours."
        )


def guests_win_added_coins(deployment: Deployment) -> Iterator[Fault]:
    """Whoever fills a tournament alone gets every prize, and so loses only the rake."""
    for name, terms in (deployment.tournaments or {}).items() if deployment.settings.sign_in.guests else ():
        fewest = max(terms.fewest_entrants, terms.seats if terms.kind == "arena" else 0)
        if not terms.linked_only and (gain := terms.added - terms.rake_on(fewest)) > 0:
            yield Fault(
                f"Guests who throw matches to each other can take {gain:,} coins from the house in the tournament "
                f"{name}. Hold such tournaments for linked accounts only, or add no more than their rake.",
                terms.game,
            )
