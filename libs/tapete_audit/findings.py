"""What an audit can come upon: something wrong in an export, or input that is no export at all."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

MOST_FINDINGS = 10_000
_LONGEST_TEXT = 1_000


class UnusableInput(Exception):
    """The input cannot be judged. The message is a sentence that names the cause."""


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class Finding:
    code: str
    """Stable. `docs/auditing.md` lists them."""
    file: str
    line: int
    sentence: str
    table: str = ""
    transfer: str = ""
    expected: str = ""
    found: str = ""

    @property
    def details(self) -> dict[str, str]:
        named = {
            "table": self.table,
            "transfer": self.transfer,
            "expected": self.expected,
            "found": self.found,
        }
        return {name: value for name, value in named.items() if value}

    def __str__(self) -> str:
        told = "; ".join(f"{name} {value}" for name, value in self.details.items())
        return f"{self.file}, line {self.line}: {self.code}: {self.sentence}{f' ({told})' if told else ''}"


class Findings:
    """The first `MOST_FINDINGS`, each once, and a count of the rest."""

    def __init__(self) -> None:
        self._kept: dict[Finding, None] = {}
        self.left_out = 0

    def add(
        self,
        code: str,
        place: Place,
        sentence: str,
        *,
        table: str = "",
        transfer: str = "",
        expected: object = "",
        found: object = "",
    ) -> None:
        self.keep(Finding(code, *place, *map(_text, (sentence, table, transfer, expected, found))))

    def add_difference(
        self,
        code: str,
        place: Place,
        sentence: str,
        expected: Mapping[str, Any],
        found: Mapping[str, Any],
        *,
        table: str = "",
        transfer: str = "",
    ) -> None:
        """Nothing if the two agree, and otherwise a finding that shows only the keys on which they do not."""
        if expected != found:
            keys = sorted(key for key in {*expected, *found} if expected.get(key) != found.get(key))
            ours, theirs = ({key: side[key] for key in keys if key in side} for side in (expected, found))
            self.add(code, place, sentence, table=table, transfer=transfer, expected=ours, found=theirs)

    def keep(self, finding: Finding) -> None:
        if len(self._kept) < MOST_FINDINGS:
            self._kept[finding] = None
        else:
            self.left_out += 1

    def in_order(self) -> list[Finding]:
        """As they were made: logs come before the journal and the ledger, so a cause precedes its effects."""
        return list(self._kept)

    def __len__(self) -> int:
        return len(self._kept) + self.left_out


def _text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
