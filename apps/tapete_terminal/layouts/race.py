"""Ludo and Horses: a cross, turned so that the player starts from the bottom."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing import seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import (
    BLACK,
    BLUE,
    GOLD,
    PAPER,
    QUIET,
    RED,
    SLATE,
    WHITE,
    Ink,
    Span,
    Words,
    counted,
    joined,
)
from tapete_terminal.layouts.layout import Layout, verbs
from tapete_terminal.scene import Scene

Cell = tuple[int, int]
"""Across and down from the centre."""

_INKS = (
    Ink(WHITE, RED, True),
    Ink(WHITE, BLUE, True),
    Ink(WHITE, "#8e24aa", True),
    Ink(WHITE, "#00796b", True),
)
_TINTS = ("#f2b8b5", "#b3c9f2", "#dcb8ea", "#a5dcd2")
_ARMS = ((0, 1), (1, 0), (0, -1), (-1, 0))
_YARDS = ((49, 11), (49, 1), (5, 1), (5, 11))
_CELL = 4
_ENTER = Pick("yard")


class Race(Layout):
    unit = "steps"

    def __init__(self, reach: Cell, start: int, lane: int, safe: Sequence[int], *aim: str) -> None:
        """`reach` is the length of the arms, and `start` and `safe` are squares of the first quarter."""
        self.aim = aim
        self._reach, self._start, self._lane, self._safe = reach, start, lane, safe
        across, down = reach
        half = [(1, y) for y in range(down, 0, -1)] + [(x, 1) for x in range(2, across + 1)]
        half += [(across, 0), *((x, -y) for x, y in reversed(half)), (0, -down)]
        self._track = half + [(-x, -y) for x, y in half]
        self._quarter = across + down

    def draw(self, felt: Canvas, scene: Scene) -> None:
        self._board(felt, scene)
        standing: dict[Cell, list[tuple[int, int]]] = defaultdict(list)
        for seat, pieces in enumerate(scene.view.pieces):
            self._yard(felt, scene, seat)
            for piece, step in enumerate(pieces.steps):
                if cell := self._cell(_arm(scene, seat), step):
                    standing[cell].append((seat, piece))
        for cell, pieces in standing.items():
            x, y = _at(cell)
            width = _CELL // len(pieces)
            for place, (seat, piece) in enumerate(pieces):
                text, ink = "●" * (width > 2) + str(piece), _INKS[seat]
                if seat == scene.seat:
                    look = felt.spot(
                        Pick("piece", str(piece)),
                        Box(x + width * place, y, width),
                        key="" if felt.chooser.picked else str(piece),
                    )
                    ink = Ink(BLACK, look.back(GOLD), True) if look.cursor or look.picked else ink
                    text = f"[{piece}]" if look.open and width > 2 else text
                felt.put(x + width * place, y, text.center(width), ink)

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        if picked:
            return "How far?"
        if "roll" in verbs(scene):
            return "Roll the die." if hasattr(scene.view, "die") else "Roll the dice."
        choices = ["move a piece"] * ("move" in verbs(scene)) + ["bring one out of your yard"] * (
            "enter" in verbs(scene)
        )
        return f"You have {' and '.join(map(str, _to_spend(scene.view)))}: {', or '.join(choices)}."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        if verb == "move":
            return [Pick("piece", args[0]), *(button(counted(int(count), "step")) for count in args[1:])]
        return [_ENTER] if verb == "enter" else super().way(scene, verb, *args)

    def _cell(self, arm: int, step: int) -> Cell | None:
        """None in the yard, and at home."""
        into_lane = step - (len(self._track) - self._start)
        if step < 0 or into_lane > self._lane:
            return None
        if into_lane <= 0:
            return self._track[(arm * self._quarter + self._start - 1 + step) % len(self._track)]
        x, y = _ARMS[arm]
        return x * (self._reach[0] - into_lane), y * (self._reach[1] - into_lane)

    def _board(self, felt: Canvas, scene: Scene) -> None:
        tints = {_arm(scene, seat): _TINTS[seat] for seat in range(len(scene.names))}
        for index, cell in enumerate(self._track):
            arm, square = divmod(index, self._quarter)
            paper = "#ddd6c1" if index % 2 else PAPER
            sign = "✦" if square + 1 in self._safe else ""
            if square + 1 == self._start and arm in tints:
                paper, sign = tints[arm], "↑←↓→"[arm]
            felt.put(*_at(cell), sign.center(_CELL), Ink(SLATE, paper))
        x, y = _at((-1, 0))
        felt.put(x, y, "home".center(3 * _CELL), Ink(WHITE, SLATE, bold=True))
        for arm, tint in tints.items():
            for into_lane in range(1, self._lane + 1):
                if lane := self._cell(arm, len(self._track) - self._start + into_lane):
                    felt.put(*_at(lane), "·".center(_CELL), Ink(SLATE, tint))

    def _yard(self, felt: Canvas, scene: Scene, seat: int) -> None:
        view, arm, ink = scene.view, _arm(scene, seat), _INKS[seat]
        (x, y), steps = _YARDS[arm], view.pieces[seat].steps
        felt.put(x, y, "  ", ink)
        seats.plate(felt, scene, seat, Box(x + 2, y, 24), str(view.scores[seat]), ink)
        if seat == scene.seat and felt.spot(_ENTER, Box(x, y + 2, 26), key="e", attempt="enter").cursor:
            ink = Ink(BLACK, GOLD, bold=True)
        waiting = [[Span(f" ●{piece} ", ink)] for piece, step in enumerate(steps) if step < 0]
        felt.put(x, y + 2, ["Yard  ", *joined(waiting)], QUIET)
        at_home = sum(step >= 0 and not self._cell(arm, step) for step in steps)
        felt.put(x, y + 3, ["Home  ", Span("●" * at_home + "○" * (4 - at_home), Ink(_TINTS[seat]))], QUIET)
        felt.put(x + 26, y + 3, "partner" * (scene.in_pairs and arm == 2), QUIET, "right")
        if seat == view.turn and _to_spend(view) and scene.update.waiting_for:
            felt.put(x, y + 4, ["Dice  ", *_dice(_to_spend(view))], QUIET)


def _arm(scene: Scene, seat: int) -> int:
    """Counted from the player's own. Two seats start opposite each other."""
    return (seat - scene.seat) * (2 if len(scene.names) == 2 else 1) % 4


def _at(cell: Cell) -> Cell:
    return 38 + _CELL * cell[0], 8 + cell[1]


def _to_spend(view: Any) -> Sequence[int]:
    if hasattr(view, "die"):
        return [] if view.to_roll else [view.die]
    return [view.bonus] if view.bonus else list(view.unspent)


def _dice(counts: Sequence[int]) -> Words:
    return joined([Span(f" {count} ", Ink(BLACK, PAPER, bold=True))] for count in counts)
