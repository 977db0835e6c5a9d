"""Domino tiles are their notation, the higher end first."""

from collections.abc import Iterable

HALVES = {f"{high}-{low}": (high, low) for high in range(7) for low in range(high + 1)}
"""The double-six set, in the order that draws start from."""

SPELLINGS = {tile: tile for tile in HALVES} | {tile[::-1]: tile for tile in HALVES}


def pips(tiles: Iterable[str]) -> int:
    return sum(sum(HALVES[tile]) for tile in tiles)


def is_double(tile: str) -> bool:
    return tile[0] == tile[-1]


def weight(tile: str) -> tuple[int, int]:
    """More pips is heavier, and the higher end breaks a tie."""
    high, low = HALVES[tile]
    return high + low, high


def other_half(tile: str, half: int) -> int:
    return sum(HALVES[tile]) - half
