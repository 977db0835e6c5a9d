"""Short random codes that people read out and type: a table's invitation, and a player's friend code."""

import re
import secrets
import unicodedata
from dataclasses import dataclass

_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"  # without those that are mistaken for each other
_SEPARATORS = re.compile(r"[\s\-\u2010-\u2015\u2212\u200b-\u200f\ufeff]")
"""Spaces, dashes, and the invisible marks that come along when a code is pasted from a message."""
_LONGEST_TYPED = 64


@dataclass(frozen=True)
class CodeFormat:
    length: int

    def new(self) -> str:
        return "".join(secrets.choice(_ALPHABET) for _ in range(self.length))

    def read(self, typed: str) -> str:
        """The code as it is stored, or empty if that is no code."""
        if len(typed := typed.strip()) > _LONGEST_TYPED:
            return ""
        code = _SEPARATORS.sub("", unicodedata.normalize("NFKC", typed)).upper()
        return code if len(code) == self.length and set(code) <= set(_ALPHABET) else ""
