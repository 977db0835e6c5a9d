"""Any game that has no layout of its own: its view in plain words, and a button for each legal move."""

from collections.abc import Sequence

from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing import seats
from tapete_terminal.drawing.canvas import Canvas
from tapete_terminal.drawing.colours import BRIGHT, QUIET, Words, shortened, wrapped
from tapete_terminal.drawing.packs import ANY_PIECES
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene, worded_fields

_TOP, _VALUES_COLUMN = 2, 18
_MOST_PLATES = 8
_SHOWN_ELSEWHERE = ("scores", "last deal")


class Generic(Layout):
    pack = ANY_PIECES
    aim = (
        "This game has no layout of its own. The table lists what you can see, and each button is a legal move.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        scores = scene.view.scores
        if len(scene.names) <= _MOST_PLATES:
            seats.along_the_top(felt, scene, lambda seat: str(scores[seat]))
        else:
            seats.own_plate(felt, scene, str(scores[scene.seat]))
        fields = [each for each in worded_fields(scene, scene.view) if each[0] not in _SHOWN_ELSEWHERE]
        rows: list[tuple[str, Words]] = [
            ("" if place else shortened(name, _VALUES_COLUMN - 3), line)
            for name, value in sorted(fields, key=lambda each: each[0] != "hand")
            for place, line in enumerate(wrapped(value, felt.width - _VALUES_COLUMN - 1))
        ]
        room = seats.OWN_ROW - _TOP
        for y, (name, line) in enumerate(rows if len(rows) <= room else [*rows[: room - 1], ("", "…")], _TOP):
            felt.put(_VALUES_COLUMN - 2, y, name, QUIET, "right")
            felt.put(_VALUES_COLUMN, y, line, BRIGHT)

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        return "Choose a move."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        return [button(" ".join([verb, *args]).capitalize())]
