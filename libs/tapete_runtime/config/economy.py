"""The settings of coins, jackpots and games."""

from typing import Annotated

from pydantic import (
    Field,
)

from tapete_runtime.config.values import UNGROUPED, BasisPoints, Coins, Count, Percent, Section, Stakes


class Money(Section):
    starting_grant: Coins = 10_000
    """What a new player is given."""
    daily_grant: Coins = 500
    """What a player may claim once a day. 0 turns it off."""
    reward: Coins = 0
    """What the house pays a player who beats the bots, as the only person at a public table of a pot game."""
    rewards_per_day: Coins = 500
    """The most coins that one player's rewards come to in a day."""
    top_up: Coins = 0
    """What a player who is broke may have their coins brought back up to. 0 turns it off."""
    broke_below: Coins = 100
    """A player is broke with fewer coins than this, counting those that are held and entered."""
    top_up_hours: Annotated[float, Field(ge=0.01, le=24 * 365)] = 4
    """How long after one top-up a player may have the next."""
    stakes: Stakes = [0, 100, 500, 2000]
    """The stakes of public tables. In Blackjack the stake is the buy-in."""
    rake: BasisPoints = 500
    """The house's part of each pot, in basis points."""
    matches_before_private_stakes: Annotated[int, Field(ge=0, le=10_000), UNGROUPED] = 0
    """How many public matches against people an account must finish before it may stake at a private table, or pay
    a tournament's entry."""


class Jackpots(Section):
    share: BasisPoints = 200
    """The part of each pot that goes to its game's pool, in basis points."""
    call_start: Annotated[int, Field(ge=0, le=1000), UNGROUPED] = 20
    """What the house puts into a bingo pool at first and after each win, in stakes."""
    streak_start: Annotated[int, Field(ge=0, le=1000), UNGROUPED] = 0
    """The same for a streak pool. Two accounts can throw matches to each other, so take care in raising it."""
    ceiling: Annotated[int, Field(ge=1000, le=10**6), UNGROUPED] = 10_000
    """The most that a pool pays, in stakes. What overflows starts the next pool."""
    streak_opponents: Count = 1
    """How many different opponents the five wins of a streak need."""
    guests_may_win: bool = True
    """Whether players who have not linked an account can win jackpots."""


class GameSettings(Section):
    offered: bool = True
    """Whether the game can be played."""
    stakes: Stakes | None = None
    """In place of `money.stakes`."""
    rake: BasisPoints | None = None
    """In place of `money.rake`."""
    jackpot_share: BasisPoints | None = None
    """In place of `jackpots.share`."""
    clock_percent: Percent | None = None
    """In place of `clocks.percent`."""
    options: dict[str, Annotated[int | bool, UNGROUPED]] = {}
    """The game's options at public tables."""
    banked: bool = False
    """Whether the house banks this plug-in, and so pays whatever its code says that players have won. If not, a
    plug-in that needs a bank is played for no coins."""
