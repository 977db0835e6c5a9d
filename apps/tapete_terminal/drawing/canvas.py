"""A grid of characters that remembers what can be pointed at, and where."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from rich.cells import get_character_cell_size

from tapete_terminal.choosing import Chooser, Pick
from tapete_terminal.drawing.colours import (
    GOLD,
    NIGHT,
    PLAIN,
    SKY,
    WHITE,
    Ink,
    Words,
    harmless,
    spans,
    width_of,
)

Align = Literal["left", "centre", "right"]


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int = 1

    @property
    def middle(self) -> tuple[int, int]:
        return self.x + self.width // 2, self.y + self.height // 2

    def holds(self, x: int, y: int) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


@dataclass(frozen=True)
class Spot:
    pick: Pick
    box: Box
    key: str = ""
    attempt: str = ""
    """The move to send if it is picked though it leads nowhere, so that the table says why."""


class Look(NamedTuple):
    """How a spot stands in the choice being made."""

    open: bool = False
    cursor: bool = False
    picked: bool = False

    def back(self, usual: str) -> str:
        return GOLD if self.cursor else SKY if self.picked else usual


class Canvas:
    """A grid of coloured characters to draw on, with its origin at the top left. What does not fit is cut off."""

    def __init__(self, width: int, height: int, chooser: Chooser, cursor: Pick | None) -> None:
        self.width, self.height = width, height
        self.chooser, self.cursor = chooser, cursor
        self.rows = [[(" ", Ink(WHITE, NIGHT))] * width for _ in range(height)]
        """A wide character is followed by an empty cell."""
        self.spots: list[Spot] = []
        self.cut_off: list[str] = []
        """Text that did not fit."""
        self._placed: set[Pick] = set()
        self._x = self._y = 0

    def window(self, box: Box, back: str) -> "Canvas":
        """A cleared part of this canvas, with its own origin."""
        self.fill(box, back)
        part = copy.copy(self)
        part._x, part._y, part.width, part.height = self._x + box.x, self._y + box.y, box.width, box.height
        return part

    def fill(self, box: Box, back: str) -> None:
        blank, ink = " " * box.width, Ink(WHITE, back)
        for y in range(box.y, box.y + box.height):
            self._write(box.x, y, blank, ink)

    def put(self, x: int, y: int, words: Words, ink: Ink = PLAIN, align: Align = "left") -> int:
        """`x` is the left edge, the middle or the right edge, as aligned. Gives the column after the text."""
        if align != "left":
            x -= width_of(words) // (2 if align == "centre" else 1)
        if isinstance(words, str):
            return self._write(x, y, harmless(words), ink)
        for span in spans(words, ink):
            x = self._write(x, y, harmless(span.text), span.ink)
        return x

    def centre(self, y: int, words: Words, ink: Ink = PLAIN) -> None:
        self.put(self.width // 2, y, words, ink, "centre")

    def spot(self, pick: Pick, box: Box, *, key: str = "", attempt: str = "") -> Look:
        """Of twin cards, the first has the cursor."""
        is_first = pick not in self._placed
        self._placed.add(pick)
        self.spots.append(Spot(pick, box._replace(x=self._x + box.x, y=self._y + box.y), key, attempt))
        return Look(
            pick in self.chooser.options,
            is_first and pick == self.cursor,
            is_first and pick in self.chooser.picked,
        )

    def spot_at(self, x: int, y: int) -> Spot | None:
        return next((spot for spot in reversed(self.spots) if spot.box.holds(x, y)), None)

    def lines(self) -> list[str]:
        return ["".join(character for character, _ in row) for row in self.rows]

    def _write(self, x: int, y: int, text: str, ink: Ink) -> int:
        cells: Sequence[str] = text if text.isascii() else _cells(text)
        if not (0 <= y < self.height and x >= 0 and x + len(cells) <= self.width):
            self.cut_off.append(text)
            if not (0 <= y < self.height and 0 <= x < self.width):
                return x + len(cells)
            cells = [*cells[: self.width - x - 1], "…"]
        row, start = self.rows[self._y + y], self._x + x
        end = start + len(cells)
        if cells and not row[start][0]:
            row[start - 1] = " ", row[start - 1][1]
        inks = [ink] * len(cells) if ink.back else [_over(ink, under.back) for _, under in row[start:end]]
        row[start:end] = zip(cells, inks, strict=True)
        if cells and end < len(row) and not row[end][0]:
            row[end] = " ", row[end][1]
        return x + len(cells)


@cache
def _over(ink: Ink, back: str) -> Ink:
    return ink._replace(back=back)


@lru_cache(maxsize=1024)
def _cells(text: str) -> tuple[str, ...]:
    """An accent goes in the cell of its letter."""
    clusters: list[str] = []
    for character in text:
        if get_character_cell_size(character):
            clusters.append(character)
        elif (
            clusters and not "\ufe00" <= character <= "\ufe0f"
        ):  # these change the width, or not, by terminal
            clusters[-1] += character
    return tuple(cell for each in clusters for cell in (each, "")[: get_character_cell_size(each[0])])
