"""The pools that the settings call for, with their terms, and what a pool's name says."""

from collections.abc import Iterable
from typing import NamedTuple

from tapete_log.jackpots.pools import USUAL_SEATS, pool_and_seats, pool_for_seats
from tapete_log.opening import pool_name
from tapete_log.rulings import FIRST_RULINGS
from tapete_rules import GAMES, JackpotKind
from tapete_runtime.config.economy import Jackpots
from tapete_runtime.config.settings import Settings

BY_SETTINGS = "settings"


class Terms(NamedTuple):
    start: int
    ceiling: int


class PoolId(NamedTuple):
    game: str
    stake: int
    seats: int
    """0 where tables of every size share the pool."""


def terms_of(jackpots: Jackpots, stake: int, *, is_streak: bool) -> Terms:
    return Terms(
        stake * (jackpots.streak_start if is_streak else jackpots.call_start), stake * jackpots.ceiling
    )


def offered_pools(settings: Settings, rulings: int) -> dict[str, Terms]:
    offered = (game for game in GAMES if settings.game(game).offered)
    return {
        name: terms
        for game in offered
        for name, terms in pools_of(settings.jackpots, game, settings.stakes_of(game), rulings).items()
    }


def pools_of(jackpots: Jackpots, game: str, stakes: Iterable[int], rulings: int) -> dict[str, Terms]:
    is_streak = is_streak_game(game)
    return {
        pool_for_seats(pool_name(game, stake), seats): terms_of(jackpots, stake, is_streak=is_streak)
        for stake in stakes
        if stake and GAMES[game].jackpot is not JackpotKind.NONE
        for seats in (GAMES[game].seats if is_streak and rulings > FIRST_RULINGS else [0])
    }


def is_streak_game(game: str) -> bool:
    return game in GAMES and GAMES[game].jackpot is JackpotKind.STREAK


def id_of(name: str) -> PoolId:
    """For a name in the journal."""
    pool, seats = pool_and_seats(name)
    game, _, stake = pool.rpartition(":")
    return PoolId(game, int(stake), (seats or USUAL_SEATS) if is_streak_game(game) else 0)
