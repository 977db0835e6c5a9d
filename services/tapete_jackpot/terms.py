"""The terms that the settings give each pool."""

from typing import NamedTuple

from tapete_log.opening import pool_name
from tapete_rules import GAMES, JackpotKind
from tapete_runtime.config.settings import Jackpots, Settings

BY_SETTINGS = "settings"


class Terms(NamedTuple):
    start: int
    ceiling: int


def terms_of(jackpots: Jackpots, stake: int, *, is_streak: bool) -> Terms:
    return Terms(
        stake * (jackpots.streak_start if is_streak else jackpots.call_start), stake * jackpots.ceiling
    )


def offered_pools(settings: Settings) -> dict[str, Terms]:
    return {
        pool_name(game.id, stake): terms_of(
            settings.jackpots, stake, is_streak=game.jackpot is JackpotKind.STREAK
        )
        for game in GAMES.values()
        if game.jackpot is not JackpotKind.NONE and settings.game(game.id).offered
        for stake in settings.stakes_of(game.id)
        if stake
    }


def game_and_stake(pool: str) -> tuple[str, int]:
    game, _, stake = pool.rpartition(":")
    return game, int(stake)
