"""The colours that an operator chooses, and keeping text readable on them. Contrast is as WCAG 2 defines it."""

import re

READABLE = 4.5
WHITE, BLACK = "#ffffff", "#000000"


def checked_colour(typed: str) -> str:
    """As `#rrggbb`. The `#` may be left out, and three digits stand for six."""
    digits = typed.strip().removeprefix("#").lower()
    if not re.fullmatch(r"([0-9a-f]{3}){1,2}", digits):
        raise ValueError("Give a colour in hex, such as #17553f")
    return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))


def checked_background(typed: str) -> str:
    if contrast(colour := checked_colour(typed), WHITE) < READABLE:
        raise ValueError("That colour is too light for white text to be read on it")
    return colour


def text_colour_on(colour: str) -> str:
    return max(WHITE, BLACK, key=lambda text: contrast(colour, text))


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    shares = (byte / 255 for byte in bytes.fromhex(colour[1:]))
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in shares
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
