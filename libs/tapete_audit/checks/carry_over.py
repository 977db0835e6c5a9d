"""The joins between periods: each file's header, and what it says was carried in."""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import TypeVar

from tapete_audit.findings import Findings
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_audit.reading.exports import Export, PartFile, Placed
from tapete_log.export_format import FIRST_FORMAT, FORMAT, PARTS
from tapete_log.record import Record

R = TypeVar("R", bound=Record)


def check_headers(export: Export, before: Export | None, findings: Findings) -> None:
    """`before` is the period just before, if that is under audit."""
    for index, (name, part) in enumerate(zip(PARTS, export, strict=True)):
        header = part.header
        expected: dict[str, object] = {"part": name, "period": max(1, export.period)}
        if name == "tables":
            expected |= {"opened_position": 0, "cut_position": 0}
        if export.period == 1:
            expected |= {"opened_at": 0, "opened_position": 0, "previous": ""}
        found = header.model_dump(include=set(expected))
        findings.add_difference(
            "wrong_header", part.top, "The header does not fit the export.", expected, found
        )
        if export.period > 1 and not (
            header.previous and 0 < header.opened_at <= header.cut_at + CLOCK_SKEW_MS
        ):
            findings.add(
                "wrong_header", part.top, "The header does not say which period it follows, and when."
            )
        if before:
            check_follows(part, before[index], findings)
    for first, then in pairwise(export):
        if then.header.cut_at + CLOCK_SKEW_MS < first.header.cut_at:
            sentence = f"The file was cut before {first.name}, which must be cut first."
            findings.add(
                "wrong_header", then.top, sentence, expected=first.header.cut_at, found=then.header.cut_at
            )


def check_follows(part: PartFile, before: PartFile, findings: Findings) -> None:
    was = before.header
    expected = {
        "previous": before.signature.digest,
        "opened_at": was.cut_at,
        "opened_position": was.cut_position,
    }
    found = part.header.model_dump(include=set(expected))
    if part.header.format < was.format:
        sentence = f"The file goes back to an older format than {before.name}, and so to older rulings."
        findings.add("wrong_header", part.top, sentence, expected=was.format, found=part.header.format)
    sentence = f"The file does not follow on from {before.name}."
    findings.add_difference("rewritten_period", part.top, sentence, expected, found)


def check_marked(part: PartFile, findings: Findings, *, is_marked: bool) -> None:
    """A ledger or journal is of format 2 exactly if it marks the point from which the new rulings apply."""
    expected = FORMAT if is_marked else FIRST_FORMAT
    if part.header.format != expected:
        sentence = "The file's format does not fit its records: only format 2 has, and must have, the upgrade's mark."
        findings.add("wrong_header", part.top, sentence, expected=expected, found=part.header.format)


def carried_in(
    part: PartFile,
    carried: Iterable[Placed],
    kind: type[R],
    key: Callable[[R], str],
    ours: Mapping[str, R] | None,
    findings: Findings,
) -> dict[str, R]:
    """The records of one kind that the period opens with: `ours`, where the audit knows, and else the file's."""
    theirs: dict[str, R] = {}
    for place, record in carried:
        if isinstance(record, kind):
            name = key(record)
            if name in theirs:
                findings.add("wrong_carry", place, f"{name} is carried in twice.")
            elif ours is not None:
                expected = ours[name].model_dump() if name in ours else {}
                sentence = f"{name} is not carried in as the period before left it."
                findings.add_difference("wrong_carry", place, sentence, expected, record.model_dump())
            theirs[name] = record
    for name, record in (ours or {}).items():
        if name not in theirs:
            findings.add("wrong_carry", part.top, f"{name} is not carried in.", expected=record.model_dump())
    return theirs if ours is None else dict(ours)
