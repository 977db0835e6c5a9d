"""The Merkle tree of RFC 6962.

A proof is the hashes of some spans of leaves. One function says which, for those who make it and those who check it.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256

HASH_BYTES = 32
EMPTY_ROOT = sha256().digest()

Span = tuple[int, int]
"""The leaves from one index up to, but not including, another."""


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\0" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class GrowingTree:
    """All that it takes to add leaves and know the root: the hash of each span that `whole_spans` gives."""

    def __init__(self, size: int = 0, edge: Iterable[bytes] = ()) -> None:
        self.size, self.edge = size, list(edge)
        if size < 0 or len(self.edge) != size.bit_count():
            raise ValueError(f"A tree of {size} leaves cannot have an edge of {len(self.edge)} hashes.")

    def add(self, hashed: bytes) -> None:
        self.size += 1
        for _ in range((self.size & -self.size).bit_length() - 1):
            hashed = node_hash(self.edge.pop(), hashed)
        self.edge.append(hashed)

    @property
    def root(self) -> bytes:
        *lefts, root = self.edge or [EMPTY_ROOT]
        for left in reversed(lefts):
            root = node_hash(left, root)
        return root


def root_of(hashes: Iterable[bytes]) -> bytes:
    tree = GrowingTree()
    for hashed in hashes:
        tree.add(hashed)
    return tree.root


def whole_spans(start: int, end: int) -> list[Span]:
    """A node's leaves as complete subtrees, largest first."""
    spans = []
    while start < end:
        spans.append((start, start := start + (1 << (end - start).bit_length() - 1)))
    return spans


def inclusion_spans(index: int, size: int) -> list[Span]:
    """From the leaf's sibling up to the root's child."""
    spans, start, end = [], 0, size
    while end - start > 1:
        middle = start + (1 << (end - start - 1).bit_length() - 1)
        spans.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return spans[::-1]


def consistency_spans(old: int, new: int) -> list[Span]:
    """The largest node that ends with the old tree, unless it is all of it, and then that node's way to the root."""
    if old in (0, new):
        return []
    start = old - (old & -old)
    above = [span for span in inclusion_spans(old - 1, new) if not start <= span[0] < old]
    return [(start, old), *above] if start else above


def is_included(hashed: bytes, index: int, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    spans = inclusion_spans(index, size)
    if not 0 <= index < size or len(proof) != len(spans):
        return False
    for (start, _), sibling in zip(spans, proof, strict=True):
        hashed = node_hash(sibling, hashed) if start < index else node_hash(hashed, sibling)
    return hashed == root


def is_consistent(old: int, old_root: bytes, new: int, new_root: bytes, proof: Sequence[bytes]) -> bool:
    """Whether the new tree begins with the old one's leaves."""
    if not 0 <= old <= new or len(proof) != len(spans := consistency_spans(old, new)):
        return False
    if old == 0:
        return old_root == EMPTY_ROOT and (new > 0 or new_root == EMPTY_ROOT)
    steps = list(zip(spans, proof, strict=True))
    was = now = steps.pop(0)[1] if steps and spans[0][1] == old else old_root
    for (start, _), sibling in steps:
        if start < old:
            was, now = node_hash(sibling, was), node_hash(sibling, now)
        else:
            now = node_hash(now, sibling)
    return (was, now) == (old_root, new_root)
