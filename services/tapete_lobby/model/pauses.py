"""What the operator has paused: some games, or, for maintenance, all."""

from collections.abc import Iterable

from tapete_lobby.errors import refused

MAINTENANCE = "*"
"""Stored in the place of a game's id."""


class Pauses:
    def __init__(self, stored: Iterable[str] = ()) -> None:
        self.games = set(stored)
        self.maintenance = MAINTENANCE in self.games
        self.games.discard(MAINTENANCE)

    def __contains__(self, game: str) -> bool:
        return self.maintenance or game in self.games

    def check(self, game: str) -> None:
        if self.maintenance:
            raise refused(
                "MAINTENANCE", "The server is under maintenance, so no match can start. Come back soon."
            )
        if game in self.games:
            raise refused("GAME_PAUSED", "The operator has paused this game.")
