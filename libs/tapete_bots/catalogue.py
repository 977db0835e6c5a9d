"""Finding the bot for a game: a built-in one, a plug-in's, or else one that plays at random."""

import importlib
import pkgutil
import random
from collections.abc import Mapping
from functools import cache
from typing import Any

from tapete_bots import games
from tapete_bots.bot import Bot, RandomBot
from tapete_rules.catalogue import find_game
from tapete_rules.plug_ins import PlugIns


@cache
def _built_in() -> dict[str, type[Bot[Any]]]:
    return {
        game: bot
        for module in pkgutil.iter_modules(games.__path__, f"{games.__name__}.")
        for game, bot in importlib.import_module(module.name).BOTS.items()
    }


def _accepted(game: str, bot: object) -> type[Bot[Any]]:
    if not (isinstance(bot, type) and issubclass(bot, Bot)):
        raise TypeError("It is not a subclass of Bot.")
    return bot


_PLUG_INS = PlugIns("tapete.bots", _accepted)


def new_bot(
    game: str, seat: int, *, options: Mapping[str, int] | None = None, seed: int | str | None = None
) -> Bot[Any]:
    """A bot for this seat. With a seed, it makes the same choices every time."""
    values = find_game(game).complete(options)
    bot = _built_in().get(game) or _PLUG_INS.get(game, RandomBot)
    return bot(seat, values, random.Random(seed))
