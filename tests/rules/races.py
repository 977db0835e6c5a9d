"""Written positions for Ludo and Horses."""

from tapete_rules import GAMES
from tapete_rules.testing import Stacked


def race(game, rolls, *seats, players=4, **options):
    """Seat 0 has thrown the first of `rolls`, such as "5-3 6-6". A seat lists its entered pieces by step."""
    dice = [int(die) - 1 for die in rolls.replace("-", " ").split()]
    match = GAMES[game].start(players, Stacked(numbers=[0, *dice]), options)
    match.pieces = [[*steps, -1, -1, -1, -1][:4] for steps in [*seats, [], [], [], []][:players]]
    match.play(0, "roll")
    return match


def steps_of(match, seat):
    return list(match.view(None).pieces[seat].steps)
