"""What the exports say took place."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tapete_log.entries import Entry
from tapete_log.signing import Seal


class History:
    def __init__(self, exports: Sequence[Path]) -> None:
        self.logs: dict[str, list[Entry]] = {}
        self.seals: dict[str, Seal] = {}
        log: list[Entry] = []
        for record in _records(exports, "tables"):
            if record["type"] == "match":
                log = self.logs[record["table"]] = []
            elif record["type"] == "entry":
                log.append(Entry(*(record[name] for name in Entry._fields)))
            elif record["type"] == "seal":
                self.seals[record["table"]] = Seal(**record)

        # By position, since a record can be carried into later periods.
        awards = {
            each["position"]: each for each in _records(exports, "jackpots") if each.get("kind") == "award"
        }
        self.prizes: dict[str, Counter[str]] = {}
        """By table and player."""
        for award in awards.values():
            self.prizes.setdefault(award["table"], Counter()).update(award["prizes"])

        ledger = {each["position"]: each for each in _records(exports, "ledger") if "position" in each}
        self.transfers = [each for each in ledger.values() if each["type"] == "transfer"]
        self.steps = [each["step"] for each in ledger.values() if each["type"] == "tournament"]
        self.coins_made: int = sum(sum(transfer["postings"].values()) for transfer in self.transfers)


def _records(exports: Sequence[Path], part: str) -> Iterator[dict[str, Any]]:
    for export in exports:
        with (export / f"{part}.jsonl").open() as lines:
            yield from map(json.loads, lines)
