"""Every game by its id, and the way to start one."""

import importlib
import pkgutil
from collections.abc import Mapping, Sequence
from types import MappingProxyType

from tapete_rules import games
from tapete_rules.core.chance import Chance
from tapete_rules.core.game import Game
from tapete_rules.core.match import Match

GAMES: Mapping[str, Game] = MappingProxyType(
    {
        game.id: game
        for module in pkgutil.iter_modules(games.__path__, f"{games.__name__}.")
        for game in importlib.import_module(module.name).GAMES
    }
)


def find_game(game: str) -> Game:
    """The game with this id, or a ValueError that lists the ids."""
    if game not in GAMES:
        raise ValueError(f"There is no game called {game!r}. The games are {', '.join(GAMES)}.")
    return GAMES[game]


def new_match(
    game: str,
    *,
    seats: int,
    seed: bytes,
    options: Mapping[str, int] | None = None,
    entries: Sequence[int] | None = None,
    version: int | None = None,
) -> Match:
    """Deal a match. The same arguments and moves always give the same match.

    `entries` is what each seat brings: bingo cards, or a buy-in. Without a `version` the rules are the oldest that have
    these seats and options, in every release. Raises ValueError, naming the bad argument.
    """
    return find_game(game).start(seats, Chance(seed), options, entries, version)
