"""The one source of chance. `docs/log-format.md` specifies it, so a change here breaks every stored log."""

import hmac
import struct
from typing import TypeVar

T = TypeVar("T")

_LABEL = b"tapete/chance/1"
_WORDS = struct.Struct(">8I")
_WORD_RANGE = 1 << 32


class Chance:
    """A stream of HMAC-SHA256 blocks, keyed by the seed and read as 32-bit words."""

    def __init__(self, seed: bytes) -> None:
        if not isinstance(seed, bytes):
            raise ValueError(f"seed must be bytes, not {type(seed).__name__}.")
        self._seed = seed
        self._blocks = 0
        self._words: list[int] = []

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound` - 1, each equally likely."""
        fair_range = _WORD_RANGE - _WORD_RANGE % bound
        while (word := self._word()) >= fair_range:
            pass
        return word % bound

    def die(self) -> int:
        """From 1 to 6."""
        return 1 + self.below(6)

    def take(self, items: list[T]) -> T:
        """One step of Fisher-Yates: remove an item at random, and move the last into its place."""
        place = self.below(len(items))
        items[place], items[-1] = items[-1], items[place]
        return items.pop()

    def take_many(self, items: list[T], count: int) -> list[T]:
        """Remove `count` items at random. There must be that many."""
        return [self.take(items) for _ in range(count)]

    def _word(self) -> int:
        if not self._words:
            block = hmac.digest(self._seed, _LABEL + self._blocks.to_bytes(8, "big"), "sha256")
            self._words = list(reversed(_WORDS.unpack(block)))
            self._blocks += 1
        return self._words.pop()
