"""Bots playing a match to its end, with no server."""

import random
from collections.abc import Sequence
from typing import Any

from tapete_bots.bot import Bot
from tapete_rules import Match, Step
from tapete_rules.core.match import MOST_TURNS
from tapete_rules.core.refusal import RulesFault

_STEPS_A_SEAT_WITHIN_TURNS = 1000
_MOVES_A_SEAT_BETWEEN_DEADLINES = 4
"""Where nobody is waited for, as in bingo, time passes even if the seats never run out of moves."""


def play_out(match: Match, bots: Sequence[Bot[Any]], rng: random.Random) -> list[Step]:
    """Seats are asked in a random order, and the first to want a move makes it. Otherwise time passes.

    Raises RulesFault for a match that seems endless.
    """
    steps: list[Step] = []
    watchful = [bot for bot in bots if bot.remembers]
    unhurried = 0
    while match.outcome() is None:
        if len(steps) > MOST_TURNS + _STEPS_A_SEAT_WITHIN_TURNS * match.seats:
            raise RulesFault(f"A match of {type(match).__name__} has not ended after {len(steps):,} moves.")
        for bot in watchful:
            bot.see(match.view(bot.seat))
        unhurried = 0 if match.waiting_for() else unhurried + 1
        has_time = unhurried <= _MOVES_A_SEAT_BETWEEN_DEADLINES * len(bots)
        moved = _first_move(match, rng.sample(bots, len(bots))) if has_time else []
        steps += moved or match.expire()
        unhurried *= bool(moved)
    return steps


def _first_move(match: Match, bots: Sequence[Bot[Any]]) -> list[Step]:
    for bot in bots:
        legal = match.legal_moves(bot.seat)
        if legal and (move := bot.choose(match.view(bot.seat), legal)):
            return match.play(bot.seat, move)
    return []
