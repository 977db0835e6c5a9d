"""The games' rules: no I/O, no clock and no global random state.

The names exported here are the library's public face. The modules behind them may change.
"""

from tapete_rules.catalogue import GAMES, new_match
from tapete_rules.core.game import Game, JackpotKind, StakeKind
from tapete_rules.core.match import Match
from tapete_rules.core.outcome import Chips, Outcome, Share
from tapete_rules.core.refusal import IllegalMove
from tapete_rules.core.steps import Clock, Event, Step

__all__ = [
    "GAMES",
    "Chips",
    "Clock",
    "Event",
    "Game",
    "IllegalMove",
    "JackpotKind",
    "Match",
    "Outcome",
    "Share",
    "StakeKind",
    "Step",
    "new_match",
]
