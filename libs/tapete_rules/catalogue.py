"""Every game by its id, built in or plugged in, and how to start one."""

import importlib
import pkgutil
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from types import MappingProxyType

from tapete_rules import games
from tapete_rules.core.chance import Chance
from tapete_rules.core.game import Game, JackpotKind
from tapete_rules.core.match import Match
from tapete_rules.core.wire import descriptors_of
from tapete_rules.plug_ins import PlugIns

GAME_ID = re.compile("[a-z][a-z0-9-]{0,39}")

BUILT_IN: Mapping[str, Game] = MappingProxyType(
    {
        game.id: game
        for module in pkgutil.iter_modules(games.__path__, f"{games.__name__}.")
        for game in importlib.import_module(module.name).GAMES
    }
)


class UnknownGame(ValueError):
    """The game is neither built in nor a plug-in that loads."""


def _accepted(name: str, game: object) -> Game:
    """Raises for a plug-in that the services could not even list or deal."""
    if not isinstance(game, Game):
        raise TypeError(f"It is a {type(game).__name__}, not a Game.")
    for is_wrong, problem in (
        (name in BUILT_IN, "A built-in game has this id."),
        (game.id != name, f"Its id is {game.id!r}, which must be the entry point's name."),
        (not GAME_ID.fullmatch(name), "An id is a lower-case letter, and up to 39 more, digits or hyphens."),
        (game.jackpot is not JackpotKind.NONE, "A plug-in cannot have a jackpot."),
        (list(game.seats) != sorted(set(game.seats)), "Its seat counts must be in rising order."),
    ):
        if is_wrong:
            raise ValueError(problem)
    view = game.start(game.usual_seats, Chance(b"")).view(None)
    if "scores" not in view.DESCRIPTOR.fields_by_name:
        raise TypeError("Its view has no field `scores`.")
    return game


PLUG_INS = PlugIns("tapete.games", _accepted)


class _Games(Mapping[str, Game]):
    def __getitem__(self, game: str) -> Game:
        return BUILT_IN.get(game) or PLUG_INS[game]

    def __iter__(self) -> Iterator[str]:
        yield from BUILT_IN
        yield from PLUG_INS

    def __len__(self) -> int:
        return len(BUILT_IN) + len(PLUG_INS)


GAMES: Mapping[str, Game] = _Games()
"""The built-in games, and then the plug-ins."""


def find_game(game: str) -> Game:
    """The game with this id, or UnknownGame, which lists the ids or says why the plug-in did not load."""
    if found := GAMES.get(game):
        return found
    raise UnknownGame(
        PLUG_INS.failures.get(game)
        or f"There is no game called {game!r}. If it is a plug-in, install it. The games are {', '.join(GAMES)}."
    )


@cache
def plug_in_descriptors(game: str, version: int) -> bytes:
    """What a client needs to read a plug-in's view without the plug-in. Empty for a built-in game."""
    if game in BUILT_IN or game not in GAMES or version not in GAMES[game].rules:
        return b""
    match = new_match(game, seats=GAMES[game].usual_seats, seed=b"", version=version)
    return descriptors_of(match.view(None))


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
