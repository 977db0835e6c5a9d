"""Kitty Memory."""

from collections.abc import Sequence

from tapete.games.v1.memory_pb2 import MemoryPairFound, MemoryView
from tapete_terminal.choosing import Pick, Way
from tapete_terminal.drawing import seats
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.cards import BACK
from tapete_terminal.drawing.colours import BLACK, GOLD, SHADE, Ink
from tapete_terminal.drawing.pictures import KITTENS
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene

_EYES = ("o.o", "^.^", "-.-", ">.<")
_COATS = ("#ffc48a", "#fbf8ef", "#c9c9d6", "#ffc2dc", "#b9ecc0")


class Memory(Layout):
    unit = "pairs"
    aim = ("Turn up two cards. A pair of kittens is yours, and you go again. The most pairs win.",)

    def draw(self, felt: Canvas, scene: Scene) -> None:
        view: MemoryView = scene.view
        seats.along_the_top(felt, scene, lambda seat: str(view.scores[seat]))
        shown = {card.place: card.kitten for card in view.face_up}
        shown |= {place: pair.kitten for pair in scene.events(MemoryPairFound) for place in pair.places}
        count = len(view.taken_by)
        across = 6 if count <= 18 else 8 if count <= 32 else 10
        top = 3 if count <= 3 * across else 1
        for place, taker in enumerate(view.taken_by):
            box = Box(41 - 4 * across + 8 * (place % across), top + 4 * (place // across), 7, 3)
            look = felt.spot(Pick("place", str(place)), box, attempt=f"flip {place}")
            if place in shown:
                kitten = shown[place]
                rows = (" /\\_/\\ ", f"( {_EYES[kitten % len(_EYES)]} )", KITTENS[kitten].center(7))
                ink = Ink(BLACK, GOLD if look.cursor else _COATS[kitten % len(_COATS)], bold=True)
            elif taker < 0:
                rows = ("╭─────╮", f"│{place:^5}│", "╰─────╯")
                ink = Ink(BACK.back, GOLD, bold=True) if look.cursor else BACK
            else:
                felt.fill(box, SHADE)
                continue
            for row, text in enumerate(rows):
                felt.put(box.x, box.y + row, text, ink)

    def prompt(self, scene: Scene, picked: Sequence[Pick]) -> str:
        face_up = scene.view.face_up
        return f"Where is the other {KITTENS[face_up[0].kitten]}?" if len(face_up) == 1 else "Turn up a card."

    def way(self, scene: Scene, verb: str, *args: str) -> Way:
        return [Pick("place", args[0])]
