"""The launch checks that are worked out from the odds: what games cost the house, and whether jackpots are paid."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from tapete.v1.jackpot_pb2 import Pool
from tapete_lobby.catalogue import Offer
from tapete_lobby.launch.deployment import Deployment, Fault
from tapete_log.opening import STREAK_WINS
from tapete_rules import JackpotKind, StakeKind
from tapete_rules.core.game import CallOdds
from tapete_rules.core.outcome import WHOLE

RAREST_JACKPOT = Fraction(1, 100_000)
USUAL_JACKPOT = Fraction(1, 2_000)
"""Chances for one entry: the least that passes, and the least that is suggested."""


class _Margin(NamedTuple):
    """What a pool costs the house and what its tables pay in rake, as parts of each stake."""

    pool: Pool
    cost: Fraction
    rake: Fraction


def house_loses(deployment: Deployment) -> Iterator[Fault]:
    """Players fill a pool, so a win costs the house only the start of the next."""
    for offer, odds in _call_jackpots(deployment):
        chance, game = odds.chance(offer.options[odds.option.name]), offer.game
        margins = [
            _Margin(pool, chance * pool.start / pool.stake, _least_rake(offer, pool.stake))
            for pool in deployment.pools_of(offer)
        ]
        if losing := _losing(margins):
            pool, cost, rake = losing[0]
            yield Fault(
                f"{game.name} loses the house coins at {_stakes(each.pool.stake for each in losing)}. "
                f"At {pool.stake:,}, 1 entry in {float(1 / chance):,.0f} wins the jackpot, and the house starts the "
                f"next with {pool.start:,} coins: that costs it up to {_part(cost)} of each stake, for a rake of "
                f"{_part(rake)}. Lower games.{game.id}.options.{odds.option.name}, raise games.{game.id}.rake, or "
                f"{_lower_start(pool, deployment.settings.jackpots.call_start, 'call_start', rake / cost)}.",
                game.id,
            )
    for game in (offer.game for offer in deployment.staked()):
        if game.stake is StakeKind.BANKED and game.house_edge <= 0:
            yield Fault(
                f"The house banks {game.name}, and has no known edge in it. Set games.{game.id}.stakes to [0].",
                game.id,
            )


def thrown_streaks_pay(deployment: Deployment) -> Iterator[Fault]:
    """Accounts that fill a table lose only the rake to the house. Honest streaks are rarer, and so cost it less."""
    for offer in deployment.staked(JackpotKind.STREAK):
        margins = [
            _Margin(
                pool,
                Fraction(pool.start, STREAK_WINS * pool.seats * pool.stake),
                _rake(offer, pool.seats * pool.stake),
            )
            for pool in deployment.pools_of(offer)
            if _has_enough_opponents(deployment, pool.seats)
        ]
        if losing := _losing(margins):
            pool, cost, rake = losing[0]
            yield Fault(
                f"{offer.game.name} ({pool.game}) mints coins at {_stakes(each.pool.stake for each in losing)}. "
                f"Accounts that throw {STREAK_WINS} matches of {pool.seats} seats at {pool.stake:,} pay "
                f"{int(rake * STREAK_WINS * pool.seats * pool.stake):,} coins in rake, and take the "
                f"{pool.start:,} with which the house starts the pool. To stop it, "
                f"{_lower_start(pool, deployment.settings.jackpots.streak_start, 'streak_start', rake / cost)}.",
                pool.game,
            )


def jackpot_too_rare(deployment: Deployment) -> Iterator[Fault]:
    for offer, odds in _call_jackpots(deployment):
        option, game = odds.option, offer.game
        if (chance := odds.chance(offer.options[option.name])) < RAREST_JACKPOT:
            values = range(option.low, option.high + 1)
            better = next((value for value in values if odds.chance(value) >= USUAL_JACKPOT), option.high)
            yield Fault(
                f"{game.name}'s jackpot is all but never paid: 1 entry in {float(1 / chance):,.0f} wins it, while "
                f"{offer.jackpot_share / 100:g}% of each pot goes to it. Raise games.{game.id}.options.{option.name}: "
                f"at {better} it is 1 in {float(1 / odds.chance(better)):,.0f}.",
                game.id,
            )


def jackpot_unwinnable(deployment: Deployment) -> Iterator[Fault]:
    settings = deployment.settings
    for game in (offer.game for offer in deployment.staked(JackpotKind.CALL, JackpotKind.STREAK)):
        fewest = min(game.seats)
        if not (settings.jackpots.guests_may_win or settings.sign_in.has_accounts):
            yield Fault(
                f"Nobody can win the jackpot of {game.name} ({game.id}): guests may not, and there are no other "
                "accounts. Set sign_in.jwks_url, or jackpots.guests_may_win.",
                game.id,
            )
        elif game.jackpot is JackpotKind.STREAK and not _has_enough_opponents(deployment, fewest):
            yield Fault(
                f"Tables of {fewest} seats at {game.name} ({game.id}) feed a jackpot that they cannot win: a streak "
                f"needs {settings.jackpots.streak_opponents} opponents, and its wins have "
                f"{STREAK_WINS * (fewest - 1)} at most. Lower jackpots.streak_opponents to that.",
                game.id,
            )


def pool_stranded(deployment: Deployment) -> Iterator[Fault]:
    fed = {(offer.game.id, stake) for offer in deployment.offers for stake in offer.stakes}
    stranded = [pool for pool in deployment.pools or () if pool.amount and (pool.game, pool.stake) not in fed]
    for game in dict.fromkeys(pool.game for pool in stranded):
        own = [pool for pool in stranded if pool.game == game]
        yield Fault(
            f"The pools of {game} at {_stakes(pool.stake for pool in own)} hold "
            f"{sum(pool.amount + pool.reserve for pool in own):,} coins, which players are shown and no table on "
            f"offer can win. Offer them again, with games.{game}.offered and games.{game}.stakes.",
            game,
        )


def rake_rounded_away(deployment: Deployment) -> Iterator[Fault]:
    for offer in deployment.staked():
        stakes = [stake for stake in offer.stakes if stake and offer.rake and not _least_rake(offer, stake)]
        if stakes:
            game = offer.game
            yield Fault(
                f"At {_stakes(stakes)}, {game.name}'s rake of {offer.rake / 100:g}% rounds down to nothing at a "
                f"table of {min(game.seats)}, so coins change hands for free. Raise the lowest of money.stakes or "
                f"games.{game.id}.stakes to {-(-WHOLE // (offer.rake * min(game.seats))):,}.",
                game.id,
            )


def _call_jackpots(deployment: Deployment) -> Iterator[tuple[Offer, CallOdds]]:
    return ((offer, odds) for offer in deployment.staked(JackpotKind.CALL) if (odds := offer.game.call_odds))


def _rake(offer: Offer, pot: int) -> Fraction:
    return Fraction(pot * offer.rake // WHOLE, pot)


def _least_rake(offer: Offer, stake: int) -> Fraction:
    """At the size of pot where rounding takes most. A pot that is the sum of two smaller ones loses no more."""
    fewest = min(offer.game.seats)
    return min(_rake(offer, entries * stake) for entries in range(fewest, 2 * fewest))


def _has_enough_opponents(deployment: Deployment, seats: int) -> bool:
    return deployment.settings.jackpots.streak_opponents <= STREAK_WINS * (seats - 1)


def _losing(margins: Iterable[_Margin]) -> list[_Margin]:
    """The worst first."""
    return sorted((each for each in margins if each.cost > each.rake), key=lambda each: each.rake - each.cost)


def _lower_start(pool: Pool, in_settings: int, setting: str, affordable: Fraction) -> str:
    """A start that `set-pool` gave is mended the same way. `affordable` is the part of it that the rake pays for."""
    most = int(pool.start * affordable)
    if pool.start == in_settings * pool.stake:
        return f"lower jackpots.{setting} to {most // pool.stake}"
    seats = f" --seats {pool.seats}" if pool.seats else ""
    return f"run `tapete admin set-pool {pool.game} {pool.stake}{seats} --start {most}`"


def _stakes(stakes: Iterable[int]) -> str:
    *others, last = map(str, sorted(set(stakes)))
    return f"stakes of {', '.join(others)} and {last}" if others else f"a stake of {last}"


def _part(part: Fraction) -> str:
    return f"{float(part):.2f}" if part >= Fraction(1, 10) else f"{float(part):.2g}"
