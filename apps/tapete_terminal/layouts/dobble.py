"""Dobble."""

import random
from collections.abc import Sequence

from tapete.games.v1.dobble_pb2 import DobbleCard, DobbleView
from tapete_terminal.choosing import Pick, Way
from tapete_terminal.drawing import seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import ALARM, BLACK, FADED, PAPER, QUIET, SLATE, Ink, counted
from tapete_terminal.drawing.pictures import SYMBOLS
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene

_INDENTS = (6, 3, 1, 0, 0, 0, 0, 0, 1, 3, 6)
"""Of each row of a round card."""
_PLACES = ((12, 1), (4, 3), (20, 3), (1, 5), (23, 5), (4, 7), (20, 7), (12, 9))
_WIDTH = 37


class Dobble(Layout):
    unit = "cards"
    aim = (
        "Your card and the centre card share one symbol. Pick it on yours, with 1 to 8, before anyone else finds "
        "theirs. A wrong call shuts you out until the next card.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: DobbleView = scene.view
        seats.along_the_top(
            felt,
            scene,
            lambda seat: str(view.scores[seat]),
            lambda seat, _: "shut out" * (seat in view.shut_out),
        )
        is_shut_out = scene.seat in view.shut_out
        felt.put(20, 3, "Centre", QUIET, "centre")
        felt.put(59, 3, " Shut out " if is_shut_out else "Yours", ALARM if is_shut_out else QUIET, "centre")
        _card(felt, 2, view.centre, PAPER, is_own=False)
        _card(felt, 41, view.tops[scene.seat], FADED if is_shut_out else PAPER, is_own=True)

    def heading(self, scene: Scene) -> str:
        return f"{counted(scene.view.pile, 'card')} to come"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        return "Which of your symbols is on the centre card too?"

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        return [Pick("symbol", args[0])]


def _card(felt: Canvas, left: int, card: DobbleCard, paper: str, *, is_own: bool) -> None:
    for y, indent in enumerate(_INDENTS, 4):
        felt.fill(Box(left + indent, y, _WIDTH - 2 * indent), paper)
    scattered = random.Random(card.number).sample(list(card.symbols), len(card.symbols))
    for key, (symbol, (x, y)) in enumerate(zip(scattered, _PLACES, strict=False), 1):
        box, back = Box(left + x, 4 + y, 13), paper
        if is_own:
            back = felt.spot(Pick("symbol", str(symbol)), box, key=str(key)).back(paper)
            felt.put(box.x, box.y, f" {key}".ljust(box.width), Ink(SLATE, back))
        felt.put(box.x + 2 + is_own, box.y, SYMBOLS[symbol], Ink(BLACK, back, bold=True))
