"""What each card's code looks like."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from tapete_terminal.drawing.colours import BLACK, BLUE, GREEN, OCHRE, PAPER, RED, WHITE, Ink, Span, joined


class Suit(NamedTuple):
    sign: str
    name: str
    colour: str


class Face(NamedTuple):
    rank: str
    sign: str
    caption: str
    colour: str
    order: tuple[int, int]
    paper: str = PAPER


class Pack(NamedTuple):
    face: Callable[[str], Face]
    suits: dict[str, Suit]

    def chip(self, code: str) -> Span:
        """A card, small enough for a sentence."""
        face = self.face(code)
        text = f"{face.rank}{face.sign}" if face.paper == PAPER else f" {face.caption} {face.rank} "
        return Span(text, Ink(face.colour, face.paper, bold=True))

    def chips(self, codes: Iterable[str]) -> list[str | Span]:
        return joined([self.chip(code)] for code in codes)

    def suit(self, letter: str) -> Span:
        suit = self.suits[letter]
        return Span(f" {suit.sign} {suit.name} ", Ink(suit.colour, PAPER, bold=True))

    def in_order(self, codes: Iterable[str]) -> list[str]:
        return sorted(codes, key=lambda code: self.face(code).order)


_SPANISH_SUITS = {
    "o": Suit("●", "golds", OCHRE),
    "c": Suit("▼", "cups", RED),
    "e": Suit("†", "swords", BLUE),
    "b": Suit("♣", "clubs", GREEN),
}
_FRENCH_SUITS = {
    "c": Suit("♣", "clubs", BLACK),
    "d": Suit("♦", "diamonds", RED),
    "s": Suit("♠", "spades", BLACK),
    "h": Suit("♥", "hearts", RED),
}
_FRENCH_RANKS = [*map(str, range(2, 11)), "j", "q", "k", "a"]
COLOURS = {
    "r": Suit("■", "red", RED),
    "g": Suit("■", "green", GREEN),
    "b": Suit("■", "blue", BLUE),
    "y": Suit("■", "yellow", OCHRE),
}
_ACTIONS = {"+2": "+2", "skip": "Ø", "rev": "⇄"}


@cache
def _spanish(code: str) -> Face:
    rank, suit = code[:-1], _SPANISH_SUITS[code[-1]]
    order = list(_SPANISH_SUITS).index(code[-1]), int(rank)
    return Face(rank, suit.sign, suit.name.removesuffix("s"), suit.colour, order)


@cache
def _french(code: str) -> Face:
    if code == "jk":
        return Face("JK", "★", "joker", "#7b1fa2", (4, 0))
    rank, suit = code[:-1], _FRENCH_SUITS[code[-1]]
    order = list(_FRENCH_SUITS).index(code[-1]), _FRENCH_RANKS.index(rank)
    return Face(rank.upper(), suit.sign, "", suit.colour, order)


@cache
def _coloured(code: str) -> Face:
    if code in ("wild", "+4"):
        return Face("+4" if code == "+4" else "★", "", "wild", WHITE, (4, code == "+4"), BLACK)
    suit, symbol = COLOURS[code[0]], code[1:]
    order = (
        list(COLOURS).index(code[0]),
        int(symbol) if symbol.isdigit() else 10 + list(_ACTIONS).index(symbol),
    )
    fore, paper = {"y": (BLACK, "#e6b800"), "g": (WHITE, "#2f9e44")}.get(code[0], (WHITE, suit.colour))
    return Face(_ACTIONS.get(symbol, symbol), "", suit.name, fore, order, paper)


def _tile(code: str) -> Face:
    high, low = code.split("-")
    return Face(f"{high}│{low}", "", "", BLACK, (int(high), int(low)))


def _as_spelled(code: str) -> Face:
    return Face(code, "", "", BLACK, (0, 0))


ANY_PIECES = Pack(_as_spelled, {})
SPANISH = Pack(_spanish, _SPANISH_SUITS)
FRENCH = Pack(_french, _FRENCH_SUITS)
COLOURED = Pack(_coloured, COLOURS)
TILES = Pack(_tile, {})
