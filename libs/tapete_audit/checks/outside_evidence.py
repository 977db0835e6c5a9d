"""Holding exports to evidence from outside: players' seals and proofs, and earlier copies of a period."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from tapete_audit.checks.carry_over import check_follows
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.findings import Findings, Place, UnusableInput
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_audit.reading.exports import Export, PartFile, keys_listed_in
from tapete_audit.reading.parsing import BadRecord, parse
from tapete_log.export_format import IN_FLIGHT_MS
from tapete_log.signing import PublicKeys, Seal


class KeptEnding(NamedTuple):
    """How a match ended, by the operator's own word: in a player's seal, or in a player's proof."""

    place: Place
    table: str
    at: int
    hash: str


def genuine_seals(
    seals: Iterable[tuple[Place, Seal]], keys: PublicKeys, findings: Findings
) -> Iterator[KeptEnding]:
    for place, seal in seals:
        if seal.is_signed_by(keys):
            yield KeptEnding(place, seal.table, seal.at, seal.hash)
        else:
            sentence = (
                "The player's seal is not signed by any of the keys: it is not genuine, or they are not."
            )
            findings.add(
                "bad_seal", place, sentence, table=seal.table, expected=[*keys.by_id], found=seal.key
            )


def check_ending(kept: KeptEnding, match_index: MatchIndex, last: Export, findings: Findings) -> bool:
    """Against a run of periods that ends with `last`. Tells whether the match is of their time."""
    table, cut_at = kept.table, last.tables.header.cut_at
    if table in match_index.last_hashes:
        logged_at, logged = match_index.last_hashes[table]
        if logged != kept.hash:
            sentence = f"The log is not the one whose seal is in {kept.place.file}."
            findings.add(
                "rewritten_match", logged_at, sentence, table=table, expected=kept.hash, found=logged
            )
    elif (
        match_index.since + CLOCK_SKEW_MS
        < kept.at
        <= cut_at - (IN_FLIGHT_MS if table in match_index.live else 0)
    ):
        sentence = "The player holds the seal of a match that ended in these periods, and they lack its log."
        findings.add("dropped_match", kept.place, sentence, table=table)
    else:
        return False
    return True


def check_copy(copy: Export, exports: Sequence[Export], keys: PublicKeys | None) -> None:
    """An earlier copy is evidence only if it is signed, and is of a period under audit or the one before."""
    if not any(export.period - copy.period in (0, 1) for export in exports):
        raise UnusableInput(
            f"{copy.ledger.name} is of period {copy.period}, which says nothing of those under audit."
        )
    problems = Findings()
    for part in copy:
        for line, text in part.body():
            part.digest.add_canonical(_form(part, line, text), 1)
        part.check_signature(keys or keys_listed_in([copy]), problems)
        if problems:
            raise UnusableInput(
                f"The earlier copy {part.name} proves nothing. {problems.in_order()[0].sentence}"
            )


def compare_with_copy(export: Export, copy: Export, findings: Findings) -> None:
    for part, earlier in zip(export, copy, strict=True):
        if export.period == copy.period + 1:
            check_follows(part, earlier, findings)
        elif export.period == copy.period and part.digest.hex() != earlier.digest.hex():
            _report_first_change(part, earlier, findings)
    if export.period == copy.period and export.tables.digest.hex() != copy.tables.digest.hex():
        now = {table: (place, last_hash) for place, table, last_hash in _sealed(export.tables)}
        for place, table, was in _sealed(copy.tables):
            if table not in now:
                findings.add(
                    "dropped_match", place, f"{export.tables.name} no longer has this match.", table=table
                )
            elif now[table][1] != was:
                sentence = f"The log is not the one sealed at {place}."
                findings.add(
                    "rewritten_match", now[table][0], sentence, table=table, expected=was, found=now[table][1]
                )


def _report_first_change(part: PartFile, earlier: PartFile, findings: Findings) -> None:
    """Past the headers if it can, since a header changes with whatever else does."""
    for new, old in zip_longest(part.body(), earlier.body()):
        if new is None or old is None or _form(part, *new) != _form(earlier, *old):
            place = Place(part.name, new[0]) if new else part.bottom
            sentence = f"The period is not as {earlier.name} has it. This is the first difference."
            findings.add(
                "rewritten_period",
                place,
                sentence,
                expected=old[1] if old else "",
                found=new[1] if new else "",
            )
            return
    ours, theirs = earlier.header.model_dump(), part.header.model_dump()
    findings.add(
        "rewritten_period",
        part.top,
        f"The header is not that of {earlier.name}.",
        expected=ours,
        found=theirs,
    )


def _sealed(part: PartFile) -> Iterator[tuple[Place, str, str]]:
    for line, text in part.body():
        try:
            fields, _ = parse(text, part.name, line)
        except BadRecord:
            continue
        if fields["type"] == "seal":
            yield Place(part.name, line), str(fields.get("table")), str(fields.get("hash"))


def _form(part: PartFile, line: int, text: str) -> bytes:
    try:
        return parse(text, part.name, line)[1]
    except BadRecord:
        return b""
