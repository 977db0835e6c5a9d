"""Itemising a deal's score."""

from collections.abc import Iterable

from tapete.games.v1.common_pb2 import ScoreLine
from tapete_rules.core.refusal import Parameter
from tapete_rules.core.wire import typed


def score_line(code: str, seats: Iterable[int], points: int, /, **params: Parameter) -> ScoreLine:
    """One item of a deal's score. `code` and `params` let a client word it, and each of `seats` gets the points."""
    return ScoreLine(code=code, seats=seats, points=points, params=typed(params))
