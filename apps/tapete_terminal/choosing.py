"""Making a move by pointing at things, with no knowledge of the notation.

Each legal move has a *way*: the things to pick, in order. What can be picked next is whatever leads on along some
way. So every legal move can be made, and no other.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

BUTTON = "button"
MOVE = "move"


@dataclass(frozen=True)
class Pick:
    """A card, piece or square on the table, or a button below it."""

    kind: str
    name: str = ""
    deliberate: bool = field(default=False, compare=False)
    """It is waited for even when there is nothing else to pick."""


Way = Sequence[Pick | frozenset[Pick]]
"""The picks of a set may come in any order."""


class Order(NamedTuple):
    """What a way leads to: a `move` for the table, or something for the client to do."""

    kind: str
    text: str = ""


def button(label: str, *, deliberate: bool = False) -> Pick:
    """A button under the table, as a step of a way."""
    return Pick(BUTTON, label, deliberate)


def confirmed(label: str) -> Way:
    """For a move that would be dear to make by a slip."""
    return [button(f"{label}…"), button(f"Yes, {label.lower()}", deliberate=True)]


_Rest = dict[Order, list[frozenset[Pick]]]
"""What is left of each way that is still open."""


class Chooser:
    def __init__(self) -> None:
        self.picked: list[Pick] = []
        self.options: dict[Pick, None] = {}
        """What can be picked next, in the order of the ways."""
        self._ways: Mapping[Order, Way] = {}
        self._whole: _Rest = {}
        self._rest: _Rest = {}

    def offer(self, ways: Mapping[Order, Way]) -> None:
        """A half-made choice is kept if it still leads somewhere, since other seats move meanwhile."""
        if ways is not self._ways:
            self._ways = ways
            self._whole = {
                order: [stage if isinstance(stage, frozenset) else frozenset([stage]) for stage in way]
                for order, way in ways.items()
            }
            self._retrace()

    def pick(self, pick: Pick) -> Order | None:
        """Gives the order once nothing is left to decide. Picking a thing again puts it back."""
        if pick in self.picked:
            self.picked.remove(pick)
            self._retrace()
            return None
        self.picked.append(pick)
        self._keep(_after(self._rest, pick))
        for order, rest in self._rest.items():
            is_only = len(self._rest) == 1 and not any(each.deliberate for stage in rest for each in stage)
            if is_only or not rest:
                self.clear()
                return order
        return None

    def clear(self) -> None:
        if self.picked or self._rest is not self._whole:
            self.picked = []
            self._keep(self._whole)

    def _retrace(self) -> None:
        self._keep(reduce(_after, self.picked, self._whole))
        if not self.options:
            self.clear()

    def _keep(self, rest: _Rest) -> None:
        self._rest = rest
        self.options = {pick: None for stages in rest.values() if stages for pick in stages[0]}


def _after(rest: _Rest, pick: Pick) -> _Rest:
    only = frozenset([pick])
    return {
        order: stages[1:] if stages[0] == only else [stages[0] - only, *stages[1:]]
        for order, stages in rest.items()
        if stages and only <= stages[0]
    }
