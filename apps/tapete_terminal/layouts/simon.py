"""Simon."""

from collections.abc import Hashable, Sequence

from tapete.games.v1.simon_pb2 import SimonPressed, SimonView
from tapete_terminal.choosing import Pick, Way
from tapete_terminal.drawing import seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.colours import BLACK, BRIGHT, GOLD, QUIET, WHITE, Ink
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene

_PADS = {
    "red": (Box(17, 2, 22, 5), "#5c1a1a", "#ff5252"),
    "green": (Box(41, 2, 22, 5), "#0c3318", "#5dff7a"),
    "blue": (Box(17, 8, 22, 5), "#182a5c", "#64a8ff"),
    "yellow": (Box(41, 8, 22, 5), "#5c4d10", "#fff35c"),
}
_PAUSE = 1.2
_FLASH = 0.25
_LIT_SHARE = 0.7
"""The rest of a colour's time is dark, so that the same colour twice is seen as two."""


class Simon(Layout):
    unit = "colours"
    is_rapid = True
    aim = (
        "Watch the colours, and then press them in the same order, with r, g, b and y. Each round adds one.",
    )

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: SimonView = scene.view
        lit = _lit(scene)
        felt.centre(
            0, "Watch…" if self.is_showing(scene) else "Repeat" * bool(scene.update.legal_moves), BRIGHT
        )
        for colour, (box, dark, bright) in _PADS.items():
            look = felt.spot(Pick("pad", colour), box, key=colour[0])
            felt.fill(box, bright if colour == lit else dark)
            label = f"★ {colour.upper()} ★" if colour == lit else f"▸ {colour} ◂" if look.cursor else colour
            ink = Ink(BLACK if colour == lit else GOLD if look.cursor else WHITE, bold=True)
            felt.put(*box.middle, label, ink, "centre")
        felt.centre(14, f"{view.pressed} of {len(view.sequence)}", QUIET)
        seats.own_plate(felt, scene, str(view.scores[0]))

    def heading(self, scene: Scene) -> str:
        return f"Round {len(scene.view.sequence)}"

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        return "Watch the colours." if self.is_showing(scene) else "Press the colours in order: r, g, b, y."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        return [Pick("pad", args[0])]

    def frame(self, scene: Scene) -> Hashable:
        return _lit(scene), self.is_showing(scene)

    def is_showing(self, scene: Scene) -> bool:
        return _is_new_round(scene) and _beat(scene) < len(scene.view.sequence) - 1 + _LIT_SHARE


def _is_new_round(scene: Scene) -> bool:
    return bool(scene.update.legal_moves) and not scene.view.pressed


def _beat(scene: Scene) -> float:
    return float((scene.age - _PAUSE) * 1000 / scene.view.colour_milliseconds)


def _lit(scene: Scene) -> str:
    view: SimonView = scene.view
    if _is_new_round(scene) and 0 <= (beat := _beat(scene)) < len(view.sequence):
        return view.sequence[int(beat)] if beat % 1 < _LIT_SHARE else ""
    return next((press.colour for press in scene.events(SimonPressed) if scene.age < _FLASH), "")
