"""A tree kept as the tiles of c2sp.org/tlog-tiles: rows of up to 256 hashes, at every eighth level.

A tile only grows, so the tiles of a tree also hold each earlier tree's.
"""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tapete_log.transparency.merkle import HASH_BYTES, GrowingTree, Span, leaf_hash, root_of, whole_spans

_HEIGHT = 8
WIDTH = 1 << _HEIGHT
ENTRIES = -1
"""Stands for the level of an entry bundle. Our entries are hashes too."""
_PATH = re.compile(
    r"tile/(entries|[0-7])/((?!x000)(?:x[0-9]{3}/){0,4}[0-9]{3})(?:\.p/([1-9][0-9]{0,2}))?",
)


class Tile(NamedTuple):
    level: int
    number: int


def tile_at(path: str) -> tuple[Tile, int] | None:
    """The tile that a path such as `tile/0/x001/234.p/5` names, and its width."""
    found = _PATH.fullmatch(path)
    if not found or int(found[3] or 0) >= WIDTH:
        return None
    level = ENTRIES if found[1] == "entries" else int(found[1])
    return Tile(level, int(re.sub("[x/]", "", found[2]))), int(found[3] or WIDTH)


def as_served(tile: Tile, hashes: bytes) -> bytes:
    if tile.level != ENTRIES:
        return hashes
    return b"".join(HASH_BYTES.to_bytes(2) + entry for entry in _split(hashes))


def tiles_for(spans: Iterable[Span]) -> set[Tile]:
    """Those that `hash_of` needs."""
    return {_place(*whole)[0] for span in spans for whole in whole_spans(*span)}


def hash_of(span: Span, tiles: Mapping[Tile, bytes]) -> bytes:
    places = [_place(*whole) for whole in whole_spans(*span)]
    return GrowingTree(span[1] - span[0], [root_of(_split(tiles[tile][row])) for tile, row in places]).root


def unfilled_tiles(size: int) -> set[Tile]:
    """Those that `with_entries` needs."""
    return tiles_for([(0, size)]) | {Tile(ENTRIES, size // WIDTH)}


def with_entries(size: int, tiles: Mapping[Tile, bytes], entries: Iterable[bytes]) -> dict[Tile, bytes]:
    """The tiles that change when entries are added to a tree of this size."""
    changed: dict[Tile, bytes] = {}

    def append(tile: Tile, hashed: bytes) -> bytes:
        changed[tile] = changed.get(tile, tiles.get(tile, b"")) + hashed
        return changed[tile]

    for index, entry in enumerate(entries, size):
        tile, hashed = Tile(0, index // WIDTH), leaf_hash(entry)
        append(Tile(ENTRIES, tile.number), entry)
        while len(row := append(tile, hashed)) == WIDTH * HASH_BYTES:
            tile, hashed = Tile(tile.level + 1, tile.number // WIDTH), root_of(_split(row))
    return changed


def _place(start: int, end: int) -> tuple[Tile, slice]:
    """Where the hashes are from which a complete subtree's follows."""
    level, height = divmod((end - start).bit_length() - 1, _HEIGHT)
    number, first = divmod(start >> level * _HEIGHT, WIDTH)
    return Tile(level, number), slice(first * HASH_BYTES, (first + (1 << height)) * HASH_BYTES)


def _split(hashes: bytes) -> list[bytes]:
    return [hashes[start : start + HASH_BYTES] for start in range(0, len(hashes), HASH_BYTES)]
