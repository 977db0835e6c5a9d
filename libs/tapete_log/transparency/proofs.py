"""Proofs as text: that a leaf is in the log (c2sp.org/tlog-proof), and that it has only grown (tlog-witness)."""

import json
import re
from base64 import b64decode
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from tapete_log.transparency.checkpoints import HASH, SIZE, Checkpoint, text_of
from tapete_log.transparency.leaves import OpeningLeaf, SealLeaf, entry_for
from tapete_log.transparency.merkle import is_included, leaf_hash

_HASHES = rf"((?:{HASH}\n){{0,63}})\n(.*)"
PROOF_HEADING = "c2sp.org/tlog-proof@v1"
_PROOF = re.compile(
    rf"{re.escape(PROOF_HEADING)}\nextra ([A-Za-z0-9+/=]+)\nindex ({SIZE})\n{_HASHES}", re.DOTALL
)
_REQUEST = re.compile(rf"old ({SIZE})\n{_HASHES}", re.DOTALL)


class Proof(NamedTuple):
    """Of a match's seal or opening. Its `extra` line is JSON, with the leaf's record."""

    leaf: dict[str, Any]
    place: int
    """The leaf's index."""
    hashes: Sequence[bytes]
    checkpoint: Checkpoint
    opening: "Proof | None" = None
    """A seal's proof brings its opening's, which has a checkpoint of its own in case a restore came between."""

    @classmethod
    def parse(cls, text: str, kind: type[SealLeaf | OpeningLeaf] = SealLeaf) -> Self:
        """Raises ValueError."""
        if not (found := _PROOF.fullmatch(text)):
            raise ValueError(f"It is not a whole proof in the format {PROOF_HEADING}.")
        try:
            extra = json.loads(b64decode(found[1]))
            leaf = kind.model_validate(extra["leaf"]).model_dump()
            has_opening = kind is SealLeaf and "opening" in extra
            opening = cls.parse(extra["opening"], OpeningLeaf) if has_opening else None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ValueError("Its line `extra` does not hold the leaves of a match.") from None
        return cls(leaf, int(found[2]), _hashes_in(found[3]), Checkpoint.parse(found[4]), opening)

    def __str__(self) -> str:
        extra = {"leaf": self.leaf} | ({"opening": str(self.opening)} if self.opening else {})
        packed = text_of(json.dumps(extra, separators=(",", ":")).encode())
        return (
            f"{PROOF_HEADING}\nextra {packed}\nindex {self.place}\n{_lines(self.hashes)}\n{self.checkpoint}"
        )

    @property
    def leads_to_root(self) -> bool:
        hashed, tree = leaf_hash(entry_for(self.leaf)), self.checkpoint
        return is_included(hashed, self.place, tree.size, tree.root, self.hashes)


class WitnessRequest(NamedTuple):
    old_size: int
    hashes: Sequence[bytes]
    checkpoint: Checkpoint

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        if not (found := _REQUEST.fullmatch(text)):
            raise ValueError("It is not an old size, up to 63 hashes, an empty line and a checkpoint.")
        return cls(int(found[1]), _hashes_in(found[2]), Checkpoint.parse(found[3]))

    def __str__(self) -> str:
        return f"old {self.old_size}\n{_lines(self.hashes)}\n{self.checkpoint}"


def _lines(hashes: Sequence[bytes]) -> str:
    return "".join(f"{text_of(hashed)}\n" for hashed in hashes)


def _hashes_in(lines: str) -> list[bytes]:
    return [b64decode(line) for line in lines.split()]
