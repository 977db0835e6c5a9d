"""All that the author of a game imports. The built-in games use it too, and `docs/adding-a-game.md` is its tutorial.

A game is a `Game`, which names a subclass of `TurnMatch`, `TrickMatch` or `Match`. The methods that a subclass
writes or calls begin with an underscore, as a player's code has no use for them. Like the names here, they are
kept from release to release.

A match is stored as its seed and its moves, and is replayed from them. So every game keeps to these rules:

- All chance comes from `self.chance`. No clock, file, float or order of a set decides anything.
- A view is built up from what its seat may see. It is a Protocol Buffers message with `scores`, a number for each seat.
- The match ends whatever the players do, even if they do nothing, and is not over before the first move.
- A version of the rules that has been played is never changed.

`tapete_rules.testing` checks what can be checked.
"""

from tapete_rules.core.chance import Chance
from tapete_rules.core.events import Events
from tapete_rules.core.game import CallOdds, Game, JackpotKind, StakeKind
from tapete_rules.core.match import Match
from tapete_rules.core.notation import Notation
from tapete_rules.core.options import Flag, Number, Setup
from tapete_rules.core.outcome import WHOLE, Chips, Outcome, Share, highest, lowest, won_by, won_by_highest
from tapete_rules.core.question import Question
from tapete_rules.core.refusal import (
    IllegalMove,
    must_open_with,
    must_play,
    not_in_hand,
    not_now,
    not_your_turn,
    outside_limits,
    repeated_card,
)
from tapete_rules.core.score_sheet import score_line
from tapete_rules.core.seating import for_each_seat, in_turn, pair_of, partner, seats_of, side_of
from tapete_rules.core.steps import TIMEOUT
from tapete_rules.core.turn_taking import TurnMatch
from tapete_rules.families.deal import Deal
from tapete_rules.families.elimination import Elimination
from tapete_rules.families.shedding import Shedding
from tapete_rules.families.tally import Tally
from tapete_rules.families.tricks.duties import BEAT, FOLLOW_SUIT, TRUMP, Duties, Duty, trump_to_win
from tapete_rules.families.tricks.trick import ACE_HIGH, SPANISH_RANKING, Ranking, ranked
from tapete_rules.families.tricks.trick_match import TrickMatch
from tapete_rules.pieces.cards import (
    FRENCH,
    FRENCH_RANKS,
    FRENCH_SUITS,
    SPANISH,
    SPANISH_RANKS,
    SPANISH_SUITS,
    pack,
    rank,
    suit,
)

__all__ = [
    "ACE_HIGH",
    "BEAT",
    "FOLLOW_SUIT",
    "FRENCH",
    "FRENCH_RANKS",
    "FRENCH_SUITS",
    "SPANISH",
    "SPANISH_RANKING",
    "SPANISH_RANKS",
    "SPANISH_SUITS",
    "TIMEOUT",
    "TRUMP",
    "WHOLE",
    "CallOdds",
    "Chance",
    "Chips",
    "Deal",
    "Duties",
    "Duty",
    "Elimination",
    "Events",
    "Flag",
    "Game",
    "IllegalMove",
    "JackpotKind",
    "Match",
    "Notation",
    "Number",
    "Outcome",
    "Question",
    "Ranking",
    "Setup",
    "Share",
    "Shedding",
    "StakeKind",
    "Tally",
    "TrickMatch",
    "TurnMatch",
    "for_each_seat",
    "highest",
    "in_turn",
    "lowest",
    "must_open_with",
    "must_play",
    "not_in_hand",
    "not_now",
    "not_your_turn",
    "outside_limits",
    "pack",
    "pair_of",
    "partner",
    "rank",
    "ranked",
    "repeated_card",
    "score_line",
    "seats_of",
    "side_of",
    "suit",
    "trump_to_win",
    "won_by",
    "won_by_highest",
]
