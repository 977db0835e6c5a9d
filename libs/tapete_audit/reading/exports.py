"""An export's signed files: the header, the signature, and the records between them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from tapete_audit.findings import Findings, Place, UnusableInput
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_audit.reading.parsing import BadRecord, parse, record_of
from tapete_audit.reading.sources import Line, Source, find_exports, lines_of
from tapete_log.export_format import FIRST_FORMAT, FORMAT, PARTS, Digest, Header, Signature
from tapete_log.record import Record
from tapete_log.signing import PublicKeys

Placed = tuple[Place, Any]


class PartFile:
    """Opening one skims it, so that a file which is cut off or past a limit is refused before any replay."""

    def __init__(self, source: Source) -> None:
        self.source, self.name = source, source.name
        lines = lines_of(source)
        first = next(lines, None)
        if first is None:
            raise UnusableInput(f"{self.name} is empty.")
        self.header, header_form = self._read_header(first)
        last = deque(chain([first], lines), maxlen=1).pop()
        self.signature = self._read_signature(last)
        self.top, self.bottom = Place(self.name, first[0]), Place(self.name, last[0])
        self.digest = Digest()
        """Whoever checks the body adds its records."""
        self.digest.add_canonical(header_form, 1)
        self.on_record: Callable[[Place, int, bytes], None] | None = None
        """Is given each of the period's own records as it is read: its position, and its canonical form."""

    def body(self) -> Iterator[Line]:
        """The lines between header and signature."""
        return (line for line in lines_of(self.source) if self.top.line < line[0] < self.bottom.line)

    def records(
        self, kinds: Mapping[str, type[Record]], findings: Findings
    ) -> tuple[list[Placed], Iterator[Placed]]:
        """What is carried in, and then as a stream the period's own records, which have gapless positions."""
        carried, records = [], self._valid(kinds, findings)
        own: Iterable[Placed] = ()
        for place, record in records:
            if hasattr(record, "position") and record.position > self.header.opened_position:
                own = chain([(place, record)], records)
                break
            carried.append((place, record))
        return carried, self._in_sequence(own, findings)

    def check_signature(self, keys: PublicKeys, findings: Findings) -> None:
        """Once the body has been read."""
        findings.add_difference(
            "wrong_digest",
            self.bottom,
            "The file's records are not those that were signed.",
            {"records": self.digest.records, "digest": self.digest.hex()},
            {"records": self.signature.records, "digest": self.signature.digest},
        )
        keys = keys.signing(self.header.part)
        if not self.signature.is_signed_by(keys):
            sentence = "The file is not signed by any of the keys that may sign it."
            findings.add(
                "bad_signature", self.bottom, sentence, expected=[*keys.by_id], found=self.signature.key
            )

    def _valid(self, kinds: Mapping[str, type[Record]], findings: Findings) -> Iterator[Placed]:
        for line, text in self.body():
            try:
                fields, form = parse(text, self.name, line)
                self.digest.add_canonical(form, 1)
                place, record = Place(self.name, line), record_of(fields, kinds)
                if self.on_record and fields.get("position", 0) > self.header.opened_position:
                    self.on_record(place, fields["position"], form)
                yield place, record
            except BadRecord as problem:
                findings.add("bad_record", Place(self.name, line), str(problem))

    def _in_sequence(self, records: Iterable[Placed], findings: Findings) -> Iterator[Placed]:
        counted = last = self.header.opened_position
        for place, record in records:
            if not hasattr(record, "position"):
                findings.add(
                    "bad_record", place, "What is carried in must come before the period's own records."
                )
                continue
            counted += 1
            if record.position not in (last + 1, counted):
                sentence = "A record is missing, repeated or out of place."
                findings.add("wrong_position", place, sentence, expected=last + 1, found=record.position)
            last = record.position
            self.check_time(record.at, place, findings)
            yield place, record
        if last != self.header.cut_position:
            sentence = "The records do not end at the position of the cut."
            findings.add("wrong_position", self.top, sentence, expected=self.header.cut_position, found=last)

    def check_time(self, at: int, place: Place, findings: Findings) -> None:
        """A record dated in the future would stay in flight for ever."""
        if at > self.header.cut_at + CLOCK_SKEW_MS:
            sentence = "The record is dated after its file was cut."
            findings.add("wrong_time", place, sentence, expected=self.header.cut_at, found=at)

    def _read_header(self, line: Line) -> tuple[Header, bytes]:
        try:
            fields, form = parse(line[1], self.name, line[0])
            if (
                fields["type"] == "header"
                and type(version := fields.get("format")) is int
                and not FIRST_FORMAT <= version <= FORMAT
            ):
                advice = "Audit it with a newer Tapete." if version > FORMAT else "No Tapete writes that."
                raise UnusableInput(
                    f"{self.name} is in format {version}, and this reads {FIRST_FORMAT} to {FORMAT}. {advice}"
                )
            return record_of(fields, {"header": Header}), form
        except BadRecord as problem:
            raise UnusableInput(f"{self.name} does not start with an export's header. {problem}") from None

    def _read_signature(self, line: Line) -> Signature:
        cause = "it is cut off, or lines were added"
        try:
            fields, _ = parse(line[1], self.name, line[0])
            if fields["type"] == "signature":
                return record_of(fields, {"signature": Signature})
        except BadRecord as problem:
            raise UnusableInput(f"{Place(self.name, line[0])} is not a signature. {problem}") from None
        except UnusableInput:
            cause = "that line is cut off or damaged"
        raise UnusableInput(f"{self.name} ends at line {line[0]} without its signature: {cause}.")


class Export(NamedTuple):
    ledger: PartFile
    jackpots: PartFile
    tables: PartFile

    @property
    def period(self) -> int:
        """What most of its files say, so that one changed header is the one to be blamed."""
        return sorted(part.header.period for part in self)[1]


def open_exports(paths: Iterable[Path]) -> list[Export]:
    """In the order of their periods."""
    found = [sources for path in paths for sources in find_exports(path)]
    exports = [Export(*(PartFile(sources[part]) for part in PARTS)) for sources in found]
    return sorted(exports, key=lambda export: export.period)


def require_distinct(exports: list[Export]) -> None:
    if not exports:
        raise UnusableInput("Name at least one export.")
    for one, other in pairwise(exports):
        if one.period == other.period:
            raise UnusableInput(
                f"{one.ledger.name} and {other.ledger.name} are both of period {one.period}. "
                "To compare two copies, give the older with --earlier."
            )


def keys_listed_in(exports: Iterable[Export]) -> PublicKeys:
    keys = []
    for key in (key for export in exports for part in export for key in part.signature.keys):
        with suppress(ValueError):  # the signature covers the list, and so reports a changed one
            keys.append(bytes.fromhex(key))
    return PublicKeys(keys)
