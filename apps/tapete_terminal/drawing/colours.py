"""Colours, and text that has them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

NIGHT = "#15191d"
SLATE = "#39434d"
FELT = "#17603f"
SHADE = "#0e432b"
PAPER = "#fbf8ef"
FADED = "#a9b3a8"
BLACK = "#1b1b1b"
WHITE = "#f2f2f2"
GOLD = "#ffd75f"
SKY = "#9fe0ff"
RED = "#c62828"
GREEN = "#1f7a33"
BLUE = "#1e56b8"
OCHRE = "#a86a00"


class Ink(NamedTuple):
    """With no `back`, what lies beneath shows through."""

    fore: str = WHITE
    back: str = ""
    bold: bool = False
    underline: bool = False


PLAIN = Ink()
STRONG = Ink(bold=True)
QUIET = Ink("#a9c4b4")
BRIGHT = Ink(GOLD, bold=True)
ALARM = Ink(WHITE, RED, bold=True)
LIT = Ink(BLACK, GOLD, bold=True)


@dataclass(frozen=True)
class Span:
    text: str
    ink: Ink


Words = Sequence[str | Span]
"""A plain string, or pieces of which some have their own ink. It is never read as markup."""


def spans(words: Words, ink: Ink = PLAIN) -> list[Span]:
    pieces = [words] if isinstance(words, str) else words
    return [piece if isinstance(piece, Span) else Span(piece, ink) for piece in pieces]


def harmless(text: str) -> str:
    """With nothing that a terminal would act on."""
    return text if text.isprintable() else "".join(each if each.isprintable() else " " for each in text)


def width_of(words: Words) -> int:
    return sum(cell_len(harmless(span.text)) for span in spans(words))


def shortened(text: str, width: int) -> str:
    text = harmless(text)
    return text if cell_len(text) <= width else set_cell_size(text, width - 1) + "…"


def joined(parts: Iterable[Words], between: str = " ") -> list[str | Span]:
    whole: list[str | Span] = []
    for part in parts:
        whole += [between] * bool(whole) + ([part] if isinstance(part, str) else list(part))
    return whole


def wrapped(words: Words, width: int) -> list[Words]:
    """A piece with its own ink, such as a card, is never split."""
    lines: list[list[str | Span]] = [[]]
    for piece in [words] if isinstance(words, str) else words:
        for word in [piece] if isinstance(piece, Span) else piece.replace(" ", " \n").split("\n"):
            if lines[-1] and width_of([*lines[-1], word]) > width:
                lines.append([])
            lines[-1].append(word)
    return [*lines]


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
