"""What the launch checks judge, and what they find."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tapete.v1.jackpot_pb2 import Pool
from tapete_lobby.catalogue import Catalogue, Offer
from tapete_log.tournaments.terms import TournamentTerms
from tapete_rules import JackpotKind
from tapete_runtime.config.settings import Settings


class Fault(NamedTuple):
    sentence: str
    game: str = ""


@dataclass(frozen=True)
class Deployment:
    """Its settings, and what only a running server knows."""

    settings: Settings
    pools: Sequence[Pool] | None = None
    """None if the jackpot service was not asked."""
    is_upgraded: bool | None = None
    proxies: int = 0
    """How many the operator's own call came through."""
    proxy_has_tls: bool = False
    has_others_keys: bool | None = None
    """Whether the lobby can sign for another service or for the staff. None if it shares its process with them."""
    tournaments: Mapping[str, TournamentTerms] | None = None
    """By id: those that are not over, and each schedule's latest. None if the lobby's store was not read."""

    @cached_property
    def offers(self) -> list[Offer]:
        return Catalogue(self.settings).on_offer()

    def staked(self, *jackpots: JackpotKind) -> list[Offer]:
        """The games that are played in public for coins: all, or those with these kinds of jackpot."""
        kinds = jackpots or tuple(JackpotKind)
        return [offer for offer in self.offers if any(offer.stakes) and offer.game.jackpot in kinds]

    def pools_of(self, offer: Offer) -> list[Pool]:
        """The pools that a game's tables feed. One that is not known to exist has the settings' start."""
        game, jackpots = offer.game, self.settings.jackpots
        is_streak = game.jackpot is JackpotKind.STREAK
        start = jackpots.streak_start if is_streak else jackpots.call_start
        known = {(pool.stake, pool.seats): pool for pool in self.pools or () if pool.game == game.id}
        return [
            known.get((stake, seats), Pool(game=game.id, stake=stake, seats=seats, start=start * stake))
            for stake in filter(None, offer.stakes)
            for seats in (game.seats if is_streak else [0])
        ]
