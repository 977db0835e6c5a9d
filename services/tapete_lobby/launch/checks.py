"""The list of launch checks. Their codes are public, and docs/economy.md has each."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tapete.v1.lobby_admin_pb2 import LaunchCheck
from tapete_lobby.launch import giveaways, odds, safeguards
from tapete_lobby.launch.deployment import Deployment, Fault


class Check(NamedTuple):
    code: str
    faults: Callable[[Deployment], Iterator[Fault]]
    all_well: str
    can_judge: Callable[[Deployment], bool] = lambda _: True


WORST = (
    Check("house_loses", odds.house_loses, "On average, no jackpot or banked game loses the house coins."),
    Check("thrown_streaks_pay", odds.thrown_streaks_pay, "A thrown streak takes no coins from the house."),
    Check("jackpot_too_rare", odds.jackpot_too_rare, "No jackpot is too rare to be paid."),
    Check("jackpot_unwinnable", odds.jackpot_unwinnable, "Every table that feeds a jackpot can win it."),
    Check(
        "pool_stranded",
        odds.pool_stranded,
        "Every pool with coins has a table on offer.",
        lambda deployment: deployment.pools is not None,
    ),
)
"""Those that a server logs as it starts. Each of their faults names a game."""

CHECKS = (
    *WORST,
    Check("nobody_can_sign_in", safeguards.nobody_can_sign_in, "Players have a way to sign in."),
    Check("no_tls", safeguards.no_tls, "Calls travel over TLS."),
    Check("proxy_not_trusted", safeguards.proxy_not_trusted, "No proxy is known to hide guests' addresses."),
    Check(
        "upgrade_unfinished",
        safeguards.upgrade_unfinished,
        "The upgrade from 0.1.0 is finished.",
        lambda deployment: deployment.is_upgraded is not None,
    ),
    Check(
        "grants_can_be_funnelled",
        safeguards.grants_can_be_funnelled,
        "A new guest cannot pass a grant on at a private table straight away.",
    ),
    Check("too_many_guests", safeguards.too_many_guests, "One address can collect few guests' grants."),
    Check("rewards_too_rich", giveaways.rewards_too_rich, "Beating the bots pays less than beating people."),
    Check(
        "top_ups_can_be_farmed",
        giveaways.top_ups_can_be_farmed,
        "A day's top-ups come to no more than a new account gets.",
    ),
    Check(
        "guests_win_added_coins",
        giveaways.guests_win_added_coins,
        "Guests cannot take the house's coins by filling a tournament.",
        lambda deployment: deployment.tournaments is not None,
    ),
    Check(
        "streak_needs_one_opponent",
        safeguards.streak_needs_one_opponent,
        "Two accounts alone cannot make a streak.",
    ),
    Check("guests_win_jackpots", safeguards.guests_win_jackpots, "No guest can win a jackpot."),
    Check("rake_rounded_away", odds.rake_rounded_away, "No public table's rake rounds down to nothing."),
    Check("clocks_too_short", safeguards.clocks_too_short, "Turns at tables for coins are long enough."),
    Check(
        "free_wins_are_ranked",
        safeguards.free_wins_are_ranked,
        "In games that are staked in public, a ranked win takes a stake.",
    ),
    Check("old_clients_allowed", safeguards.old_clients_allowed, "Only apps of this release may join."),
    Check(
        "keys_are_shared",
        safeguards.keys_are_shared,
        "The lobby holds no key but its own.",
        lambda deployment: deployment.has_others_keys is not None,
    ),
    Check("no_witness", safeguards.no_witness, "A witness is asked to cosign the public log."),
)


def run_checks(deployment: Deployment, checks: tuple[Check, ...] = CHECKS) -> list[LaunchCheck]:
    """A check that needs what is not known is left out, and never passed."""
    results = []
    for code, faults, all_well, can_judge in checks:
        if can_judge(deployment):
            found = [
                LaunchCheck(code=code, sentence=each.sentence, game=each.game) for each in faults(deployment)
            ]
            results += found or [LaunchCheck(code=code, ok=True, sentence=all_well)]
    return results
