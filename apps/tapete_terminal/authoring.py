"""All that a plug-in's layout imports. Subclass `Layout`, and name the class in the entry point `tapete.layouts`.

These names are kept from release to release. The modules behind them may change.
"""

from tapete_terminal.choosing import Pick, Way, button
from tapete_terminal.drawing.canvas import Box, Canvas
from tapete_terminal.drawing.cards import fan, held, spread
from tapete_terminal.drawing.packs import FRENCH, SPANISH
from tapete_terminal.drawing.seats import along_the_top
from tapete_terminal.layouts.layout import Layout
from tapete_terminal.scene import Scene

__all__ = [
    "FRENCH",
    "SPANISH",
    "Box",
    "Canvas",
    "Layout",
    "Pick",
    "Scene",
    "Way",
    "along_the_top",
    "button",
    "fan",
    "held",
    "spread",
]
