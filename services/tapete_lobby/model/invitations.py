"""An invitation: a private table before its match, and the places that players have at it."""

import json
from dataclasses import dataclass
from enum import IntEnum

from tapete_lobby.model.tickets import INVITED, Ticket
from tapete_rules import GAMES

UNATTENDED_MS = 15 * 60_000
"""How long an invitation outlives its last ticket."""


class Standing(IntEnum):
    AWAY = 1
    HERE = 2
    """The player has a ticket, whose stake is held."""
    REMOVED = 3
    """By the host. The row stays, to keep the player out."""
    LEFT = 4
    """Never stored: the row is deleted."""


@dataclass(kw_only=True)
class Place:
    id: str
    invitation: str
    player: str
    came_at: int
    standing: int = Standing.AWAY
    seat: int | None = None
    """None leaves it to the lot."""
    partner: str = ""
    fewest_seats: int = 0

    @property
    def is_kept(self) -> bool:
        return self.standing in (Standing.AWAY, Standing.HERE)


@dataclass(kw_only=True)
class Invitation:
    id: str
    """The name of its queue, whose scope guards it and its places."""
    host: str
    """Empty if the host has left, or their app cannot manage a table. Then no place is held against a newcomer."""
    game: str
    stake: int
    seats: int
    bot_seats: int
    options: str
    waits_for_start: bool
    due_at: int
    table_id: str = ""
    """Once it has started. It waits again if its players come back from a table that never began."""
    started_short: bool = False
    """It has fewer seats than it was offered with."""
    closed: bool = False
    version: int = 0
    changed_at: int = 0

    @property
    def code(self) -> str:
        return self.id.removeprefix(INVITED)

    @property
    def is_waiting(self) -> bool:
        return not (self.table_id or self.closed)

    @property
    def in_pairs(self) -> bool:
        return self.game in GAMES and GAMES[self.game].has_pairs(self.seats, json.loads(self.options))

    def terms(self) -> Ticket:
        """As a model for a guest's ticket."""
        terms = Ticket(player="", request="", queue=self.id, game=self.game, stake=self.stake)
        terms.seats, terms.bot_seats, terms.options = self.seats, self.bot_seats, self.options
        return terms
