"""Giving exports that were written with no server the public log that a server would have kept."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from tapete_log.entries import entry_of
from tapete_log.export_format import PARTS, Digest
from tapete_log.transparency import leaves
from tapete_log.transparency.checkpoints import Checkpoint
from tapete_log.transparency.merkle import leaf_hash, root_of
from testkit.export_writer import SIGNER, Line, write_part

_SEGMENT = 20
"""Records."""


class SimulatedLog:
    """The same exports give the same leaves. Each period carries in all the earlier ones."""

    def __init__(self) -> None:
        self.trees: dict[str, list[Line]] = {}
        self.origin = "tapete/first"
        self._opened: set[str] = set()
        self._digest = ""

    @property
    def leaves(self) -> list[Line]:
        return self.trees.setdefault(self.origin, [])

    def checkpoint(self, size: int | None = None) -> Checkpoint:
        hashes = [leaf_hash(leaves.entry_for(leaf)) for leaf in self.leaves[:size]]
        return Checkpoint.signed(self.origin, len(hashes), root_of(hashes), [SIGNER])

    def restore(self, origin: str, at: int) -> None:
        last, self.origin = self.checkpoint(), origin
        leaf = leaves.RestoreLeaf(at=at, origin=last.origin, size=last.size, root=last.root.hex(), salt="")
        self.leaves.append(leaf.model_dump())

    def add_period(self, folder: Path) -> Path:
        headers = {part: next(_records(folder, part)) for part in PARTS}
        period = headers["tables"]["period"]
        if not self.leaves:
            digests = {str(part): header["previous"] for part, header in headers.items() if period > 1}
            self.leaves.append(
                leaves.StartLeaf(at=0, period=period - 1, digests=digests, salt="").model_dump()
            )
        self.leaves.extend(self._of_matches(folder))
        for part in leaves.SEGMENT_PARTS:
            self.leaves.extend(_segments(folder, part, headers[part]))
        self.leaves.append(leaves.CutLeaf(period=period, salt="").model_dump())
        self._digest = self.write_into(folder, self._digest)
        return folder

    def write_into(self, folder: Path, previous: str = "") -> str:
        """Its leaves as they stand, in place of any that the export has. Gives the part's new digest."""
        rest = (record for record in _records(folder, "tables") if record["type"] not in leaves.RECORDS)
        header = next(rest)
        header["previous"] = previous or header["previous"]
        own = (
            [leaves.TreeStart(origin=origin, size=0, edge=[]).model_dump(), *records]
            for origin, records in self.trees.items()
        )
        digest = write_part(draft := folder / "draft", chain([header], rest, *own))
        draft.replace(folder / "tables.jsonl")
        return digest

    def _of_matches(self, folder: Path) -> Iterator[Line]:
        """A live match's first entry is in no export yet, so such a match must stay live."""
        for record in _records(folder, "tables"):
            kind, opening = record["type"], None
            if kind == "live" and record["holds"]:
                table, at = record["table"], record["opened_at"]
                opening = leaves.OpeningLeaf(table=table, at=at, holds=record["holds"], hash="").model_dump()
            elif kind == "match":
                table, is_own = record["table"], not record["carried"]
            elif kind == "entry" and record["seq"] == 1 and is_own:
                opening = leaves.opening_leaf(table, entry_of(record))
            elif kind == "seal" and is_own:
                yield leaves.seal_leaf(table, record["seq"], record["at"], record["hash"])
            if opening and table not in self._opened:
                self._opened.add(table)
                yield opening


def _records(folder: Path, part: str) -> Iterator[Line]:
    with (folder / f"{part}.jsonl").open() as file:
        yield from (record for record in map(json.loads, file) if record["type"] != "signature")


def _segments(folder: Path, part: leaves.SegmentPart, header: Line) -> Iterator[Line]:
    after = header["opened_position"]
    own = (
        record for record in _records(folder, part) if record.get("position", 0) > header["opened_position"]
    )
    while records := list(islice(own, _SEGMENT)):
        digest = Digest()
        for record in records:
            digest.add(record)
        last = records[-1]["position"]
        yield leaves.SegmentLeaf(
            part=part, period=header["period"], after=after, position=last, digest=digest.hex(), salt=""
        ).model_dump()
        after = last
