"""Bots playing a match to its end, with no server."""

import random
from collections.abc import Sequence
from typing import Any

from tapete_bots.bot import Bot
from tapete_rules import Match, Step


def play_out(match: Match, bots: Sequence[Bot[Any]], rng: random.Random) -> list[Step]:
    """Seats are asked in a random order, and the first to want a move makes it. Otherwise time passes."""
    steps: list[Step] = []
    watchful = [bot for bot in bots if bot.remembers]
    while match.outcome() is None:
        for bot in watchful:
            bot.see(match.view(bot.seat))
        steps += _first_move(match, rng.sample(bots, len(bots))) or match.expire()
    return steps


def _first_move(match: Match, bots: Sequence[Bot[Any]]) -> list[Step]:
    for bot in bots:
        legal = match.legal_moves(bot.seat)
        if legal and (move := bot.choose(match.view(bot.seat), legal)):
            return match.play(bot.seat, move)
    return []
