"""Itemising a deal's score."""

from collections.abc import Iterable, Sequence

from tapete.games.v1.common_pb2 import DealScore, ScoreLine
from tapete_rules.refusal import Parameter
from tapete_rules.wire import typed


def score_line(code: str, seats: Iterable[int], points: int, /, **params: Parameter) -> ScoreLine:
    return ScoreLine(code=code, seats=seats, points=points, params=typed(params))


def cards_left(hand_sizes: Sequence[int]) -> DealScore:
    """The score of a game of one deal, in which the aim is to be rid of every card."""
    lines = [score_line("cards_left", [seat], size) for seat, size in enumerate(hand_sizes)]
    return DealScore(deal=1, lines=lines, totals=hand_sizes)
