"""Finding the bot for a game."""

import importlib
import pkgutil
import random
from collections.abc import Mapping
from typing import Any

from tapete_bots import games
from tapete_bots.bot import Bot
from tapete_rules.catalogue import find_game

_BOTS: dict[str, type[Bot[Any]]] = {
    game: bot
    for module in pkgutil.iter_modules(games.__path__, f"{games.__name__}.")
    for game, bot in importlib.import_module(module.name).BOTS.items()
}


def new_bot(
    game: str, seat: int, *, options: Mapping[str, int] | None = None, seed: int | str | None = None
) -> Bot[Any]:
    """A bot for this seat. With a seed, it makes the same choices every time."""
    values = find_game(game).complete(options)
    return _BOTS[game](seat, values, random.Random(seed))
