"""What a seat cannot see, game by game.

Each module here has `SECRETS`: for a game id, a function of (match, seat) that gives the lists, inside the
match, whose items are hidden from that seat. The every-game suite moves items about between those lists.
What chance has yet to give is hidden in every game, and needs no mention.
"""

import importlib
import pkgutil
from functools import cache


def hands_and_stock(match, seat):
    return [match.deal.stock, *(hand for other, hand in enumerate(match.deal.hands) if other != seat)]


@cache
def secrets_of(game):
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        if found := importlib.import_module(module.name).SECRETS.get(game):
            return found
    raise LookupError(f"No module in tests/rules/secrets says what is hidden in {game}.")
