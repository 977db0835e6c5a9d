"""Writing signed exports with no server, period after period."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from tapete_log.export_format import (
    PARTS,
    Digest,
    Header,
    LiveMatch,
    MatchStart,
    Part,
    Terms,
    Transfer,
    line_of,
)
from tapete_log.jackpots.arrivals import Arrival, Rulings
from tapete_log.jackpots.pools import PoolEntry
from tapete_log.record import Record
from tapete_log.signing import PublicKeys, Signer, seal
from tapete_log.table_log import TableLog

SIGNER = Signer(bytes(range(32)))
KEYS = PublicKeys([SIGNER.public])

Line = dict[str, Any]
"""A record, as one line of an export holds it."""
Positioned = Transfer | Terms | Arrival | PoolEntry | Rulings


def log_records(log: TableLog, carried: bool = False, signer: Signer = SIGNER) -> Iterator[Line]:
    yield MatchStart(table=log.table, carried=carried).model_dump()
    yield from (entry.record() for entry in log.entries)
    yield seal(signer, log.table, log.last).model_dump()


def write_part(path: Path, records: Iterable[Line], signer: Signer = SIGNER, keys: PublicKeys = KEYS) -> str:
    """Signs the records, of which the first is the header, and gives their digest."""
    digest = Digest()
    with path.open("wb") as file:
        for record in records:
            digest.add(record)
            file.write(line_of(record))
        file.write(line_of(digest.signed(signer, keys).model_dump()))
    return digest.hex()


class ExportWriter:
    """Each part's open period, and its link to the one before."""

    def __init__(self) -> None:
        self.signer, self.keys = SIGNER, KEYS
        self.positions: Counter[Part] = Counter()
        self._lines: dict[Part, list[Line]] = {part: [] for part in PARTS}
        self._headers: dict[Part, Header] = {}
        self._digests: dict[Part, str] = {}

    def add(self, part: Part, record: Positioned, at: int) -> None:
        """Gives the record its position and its time."""
        self.positions[part] += 1
        record.position, record.at = self.positions[part], at
        self._lines[part].append(record.model_dump())

    def cut(
        self,
        folder: Path,
        part: Part,
        *,
        at: int,
        version: int,
        state: Sequence[Record],
        more: Iterable[Line],
    ) -> None:
        """Writes the part's period, which ends with `more`, and opens the next, which carries in `state`."""
        folder.mkdir(parents=True, exist_ok=True)
        before = self._headers.get(part)
        header = self._headers[part] = Header(
            format=version,
            part=part,
            period=before.period + 1 if before else 1,
            opened_at=before.cut_at if before else 0,
            cut_at=at,
            opened_position=before.cut_position if before else 0,
            cut_position=self.positions[part],
            previous=self._digests.get(part, ""),
        )
        lines = chain([header.model_dump()], self._lines[part], more)
        self._digests[part] = write_part(folder / f"{part}.jsonl", lines, self.signer, self.keys)
        self._lines[part] = [record.model_dump(exclude_none=True) for record in state]

    def matches(
        self, live: Iterable[TableLog], earlier: Iterable[TableLog], ended: Iterable[TableLog]
    ) -> Iterator[Line]:
        """The lines of the part "tables"."""
        for log in live:
            holds = [seat.hold for seat in log.opening.seats if seat.hold]
            yield LiveMatch(table=log.table, opened_at=log.entries[0].at, holds=holds).model_dump()
        for logs, carried in ((earlier, True), (ended, False)):
            for log in logs:
                yield from log_records(log, carried, self.signer)
