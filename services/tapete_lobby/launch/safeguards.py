"""The launch checks that look for a safeguard which is off."""

from collections.abc import Iterator, Sequence

from tapete_lobby.catalogue import Offer
from tapete_lobby.launch.deployment import Deployment, Fault
from tapete_lobby.launch.giveaways import first_day_coins
from tapete_rpc.client_level import CLIENT_LEVEL
from tapete_rules import JackpotKind, StakeKind

SHORTEST_CLOCK_PERCENT = 50
MOST_GUESTS_PER_HOUR = 30
_MOST_NAMED = 6


def nobody_can_sign_in(deployment: Deployment) -> Iterator[Fault]:
    sign_in = deployment.settings.sign_in
    if not (sign_in.guests or sign_in.has_accounts):
        yield Fault("Nobody can sign in. Set sign_in.guests, or sign_in.jwks_url for your own accounts.")


def grants_can_be_funnelled(deployment: Deployment) -> Iterator[Fault]:
    settings, money = deployment.settings, deployment.settings.money
    has_private_pots = any(
        offer.highest_private_stake and offer.game.stake is not StakeKind.BANKED
        for offer in deployment.offers
    )
    grant = first_day_coins(money)
    if settings.sign_in.guests and grant and has_private_pots and not money.matches_before_private_stakes:
        yield Fault(
            f"A new guest can lose {grant:,} granted coins to a friend at a private table at once. Set "
            "money.matches_before_private_stakes."
        )


def too_many_guests(deployment: Deployment) -> Iterator[Fault]:
    """Matches can be thrown at public tables too, so only the supply of grants bounds what can be gathered."""
    settings, money = deployment.settings, deployment.settings.money
    grant, guests = first_day_coins(money), settings.limits.guests_per_hour
    if settings.sign_in.guests and grant and guests > MOST_GUESTS_PER_HOUR:
        yield Fault(
            f"One address can make {guests:,} guests an hour, whose grants come to {grant * guests:,} coins, and they "
            f"can throw even public matches to one account. Lower limits.guests_per_hour to {MOST_GUESTS_PER_HOUR} "
            "or less, or turn off sign_in.guests."
        )


def no_witness(deployment: Deployment) -> Iterator[Fault]:
    if not deployment.settings.public_log.witnesses:
        yield Fault(
            "Nobody outside vouches for the public log, so no audit can show that history was not rewritten. Have "
            "an auditor run `tapete witness`, and list it in public_log.witnesses."
        )


def streak_needs_one_opponent(deployment: Deployment) -> Iterator[Fault]:
    offers = deployment.staked(JackpotKind.STREAK)
    if offers and deployment.settings.jackpots.streak_opponents == 1:
        yield Fault(
            f"In {_named(offers)} a streak needs only one opponent, so two accounts that throw matches can take "
            "what other players put into a pool. Raise jackpots.streak_opponents, to 5 at most."
        )


def guests_win_jackpots(deployment: Deployment) -> Iterator[Fault]:
    settings, offers = deployment.settings, deployment.staked(JackpotKind.CALL, JackpotKind.STREAK)
    if offers and settings.sign_in.guests and settings.jackpots.guests_may_win:
        yield Fault(
            f"Guests can win the jackpots of {_named(offers)}, and anyone can make more guests, even after a "
            "suspension. Set jackpots.guests_may_win to false, with sign_in.jwks_url for accounts that may win."
        )


def free_wins_are_ranked(deployment: Deployment) -> Iterator[Fault]:
    """Games that are never staked in public are left out: no setting gives their boards a price."""
    kinds = (StakeKind.POT, StakeKind.BANKED)
    if offers := [offer for offer in deployment.offers if offer.game.stake in kinds and 0 in offer.stakes]:
        yield Fault(
            f"In {_named(offers)} wins at free tables count on leaderboards, so accounts that throw matches climb "
            "them at no cost. If a rank is worth anything, take 0 out of money.stakes and games.GAME.stakes."
        )


def clocks_too_short(deployment: Deployment) -> Iterator[Fault]:
    if offers := [offer for offer in deployment.staked() if offer.clock_percent < SHORTEST_CLOCK_PERCENT]:
        yield Fault(
            f"In {_named(offers)} a turn has under {SHORTEST_CLOCK_PERCENT}% of its usual time, so people run out of "
            "it and lose their stakes to scripts. Raise clocks.percent or games.GAME.clock_percent."
        )


def no_tls(deployment: Deployment) -> Iterator[Fault]:
    if not (deployment.settings.tls.certificate or deployment.proxy_has_tls):
        yield Fault(
            "No TLS was seen, so anyone on the way can read tokens, device secrets and cards. Set tls.certificate "
            "and tls.key. If your gateway ends TLS, run this check through it."
        )


def proxy_not_trusted(deployment: Deployment) -> Iterator[Fault]:
    """Only the limit on new guests goes by address. A server without a certificate needs a proxy to be public."""
    settings, seen = deployment.settings, deployment.proxies
    trusted = settings.limits.trusted_proxies
    shared = "all guests seem to come from a proxy's address, and share one limits.guests_per_hour"
    if not settings.sign_in.guests:
        return
    if seen and seen != trusted:
        harm = (
            shared if trusted < seen else "a guest can make up an address, and escape limits.guests_per_hour"
        )
        yield Fault(
            f"The proxies that this call came through number {seen}, and {trusted} are trusted, so {harm}. "
            f"If players come the same way, set limits.trusted_proxies to {seen}."
        )
    elif not (trusted or settings.tls.certificate):
        yield Fault(
            f"No proxy is trusted, so behind a gateway {shared}. Set limits.trusted_proxies to the number of "
            "your proxies."
        )


def upgrade_unfinished(deployment: Deployment) -> Iterator[Fault]:
    if not deployment.is_upgraded:
        yield Fault(
            "The upgrade from 0.1.0 is not finished, so the house keeps a leaver's prize, dodging keeps a streak, "
            "and tables of every size share a streak pool. Run `tapete admin upgrade finish`."
        )


def keys_are_shared(deployment: Deployment) -> Iterator[Fault]:
    if deployment.has_others_keys:
        yield Fault(
            "The lobby can make an operator's token, and so can whoever breaks into it. Run `tapete admin keys "
            "split`, and give each service its own file. The shared secret lasts for an hour after that."
        )


def old_clients_allowed(deployment: Deployment) -> Iterator[Fault]:
    if deployment.settings.limits.oldest_client < CLIENT_LEVEL:
        yield Fault(
            "Apps of an older release may join, and one such seat puts its table on older rules. Coins are as safe "
            f"either way. Once your players have updated, set limits.oldest_client to {CLIENT_LEVEL}."
        )


def _named(offers: Sequence[Offer]) -> str:
    return f"{len(offers)} games" if len(offers) > _MOST_NAMED else ", ".join(each.game.id for each in offers)
