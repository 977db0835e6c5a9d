"""The tree, against RFC 6962's own recursive definitions and the examples in c2sp.org/tlog-tiles."""

from functools import cache
from hashlib import sha256

import pytest

from tapete_log.transparency import merkle, tiles
from tapete_log.transparency.leaves import entry_for, seal_leaf
from tapete_log.transparency.tiles import ENTRIES, Tile
from tests.docs.pages import page

ENTRY = [sha256(b"%d" % number).digest() for number in range(70_000)]


def split(start, end):
    return start + 2 ** ((end - start - 1).bit_length() - 1)


@cache
def mth(start, end):
    if end - start == 1:
        return sha256(b"\0" + ENTRY[start]).digest()
    return sha256(b"\1" + mth(start, split(start, end)) + mth(split(start, end), end)).digest()


def path(index, start, end):
    if end - start == 1:
        return []
    k = split(start, end)
    return [*path(index, start, k), mth(k, end)] if index < k else [*path(index, k, end), mth(start, k)]


def subproof(old, start, end):
    if old == end:
        return [mth(start, end)] if start else []
    k = split(start, end)
    return [*subproof(old, start, k), mth(k, end)] if old <= k else [*subproof(old, k, end), mth(start, k)]


def spoilt(proof):
    yield [*proof, bytes(32)]
    for place in range(len(proof)):
        yield proof[:place] + proof[place + 1 :]
        yield [*proof[:place], bytes(32), *proof[place + 1 :]]


@pytest.fixture(scope="module")
def stored():
    """Grown in uneven steps, each from only the tiles that it is said to need."""
    kept, size = {}, 0
    for end in (1, 255, 256, 257, 1000, 65_535, 65_536, 65_537, 70_000):
        needed = {tile: kept[tile] for tile in tiles.unfilled_tiles(size) if tile in kept}
        kept, size = kept | tiles.with_entries(size, needed, ENTRY[size:end]), end
    return kept


def test_a_tree_of_70000_has_the_tiles_that_the_specification_lists(stored):
    widths = {tile: len(hashes) // 32 for tile, hashes in stored.items() if tile.level != ENTRIES}
    full = {Tile(0, number): 256 for number in range(273)}
    assert widths == full | {Tile(0, 273): 112, Tile(1, 0): 256, Tile(1, 1): 17, Tile(2, 0): 1}
    assert tiles.as_served(Tile(ENTRIES, 1), stored[Tile(ENTRIES, 1)])[:68] == b"\0 %b\0 %b" % (
        *ENTRY[256:258],
    )


def test_proofs_from_tiles_are_the_rfcs_and_hold_only_unspoilt(stored):
    def hashes(spans):
        needed = {tile: stored[tile] for tile in tiles.tiles_for(spans)}
        return [tiles.hash_of(span, needed) for span in spans]

    small = [(old, size) for size in range(1, 19) for old in range(1, size + 1)]
    for old, size in [*small, (256, 257), (255, 65_536), (65_536, 70_000), (65_537, 69_999), (768, 70_000)]:
        leaf, old_root, root = mth(old - 1, old), mth(0, old), mth(0, size)
        assert hashes([(0, size)]) == [root]
        assert (proof := hashes(merkle.inclusion_spans(old - 1, size))) == path(old - 1, 0, size)
        assert merkle.is_included(leaf, old - 1, size, root, proof)
        assert not merkle.is_included(leaf, old, size, root, proof)
        assert not any(merkle.is_included(leaf, old - 1, size, root, each) for each in spoilt(proof))

        assert (proof := hashes(merkle.consistency_spans(old, size))) == subproof(old, 0, size)
        assert merkle.is_consistent(old, old_root, size, root, proof)
        assert not merkle.is_consistent(old, bytes(32), size, root, proof)
        assert not merkle.is_consistent(size + 1, root, size, root, [])
        assert not any(merkle.is_consistent(old, old_root, size, root, each) for each in spoilt(proof))


def test_a_tile_has_one_path():
    assert tiles.tile_at("tile/1/x001/x234/067") == (Tile(1, 1_234_067), 256)
    assert tiles.tile_at("tile/entries/000.p/255") == (Tile(ENTRIES, 0), 255)
    for wrong in (
        "0/1",
        "00/001",
        "0/x000/001",
        "0/001/002",
        "0/000.p/0",
        "0/000.p/256",
        "0/000.p/01",
        "0/000/",
    ):
        assert tiles.tile_at(f"tile/{wrong}") is None


def test_a_seals_entry_is_as_the_format_page_says():
    last = "12d8e0aec03a49f3820de573d4c9ebac040de6412bf8e259860d6f658a12dd46"
    by_hand = sha256(
        f"tapete/leaf/1d2:ati1750000002000e4:hash64:{last}3:seqi5e5:table2:t14:type9:seal_leafe".encode()
    )
    assert entry_for(seal_leaf("t1", 5, 1_750_000_002_000, last)) == by_hand.digest()
    assert by_hand.hexdigest() in page("log-format.md")
