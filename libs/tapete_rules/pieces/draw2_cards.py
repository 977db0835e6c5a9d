"""Draw 2's own pack: a colour letter and then a symbol, or a wild card."""

from collections.abc import Iterable

COLOURS = ("r", "g", "b", "y")
WILDS = ("wild", "+4")
_SYMBOLS = (*"0123456789", "+2", "skip", "rev")

COLOUR = {hue + symbol: hue for hue in COLOURS for symbol in _SYMBOLS} | dict.fromkeys(WILDS, "")
SYMBOL = {card: card.removeprefix(colour) for card, colour in COLOUR.items()}
PENALTY = {card: int(symbol) for card, symbol in SYMBOL.items() if symbol in ("+2", "+4")}
PACK = tuple(card for card in COLOUR for _ in range(4 if card in WILDS else 1 if SYMBOL[card] == "0" else 2))


def longest_colour(cards: Iterable[str]) -> str:
    """The colour held most; of equals, the first in COLOURS."""
    return max(COLOURS, key=[COLOUR[card] for card in cards].count)
