"""What a seat cannot see, game by game.

Each module here has `SECRETS`: for a game id, the function that `tapete_rules.testing.cases` takes as `secrets`.
"""

import importlib
import pkgutil
from functools import cache


@cache
def secrets_of(game):
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        if found := importlib.import_module(module.name).SECRETS.get(game):
            return found
    raise LookupError(f"No module in tests/rules/secrets says what is hidden in {game}.")
