"""Replaying a stretch of `tables.jsonl`. It needs nothing from outside the stretch, so it can run in any process."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tapete.v1.events_pb2 import MatchEnded
from tapete_audit.findings import Finding, Findings, Place, UnusableInput
from tapete_audit.reading.parsing import BadRecord, Fields, parse, plain_entry, record_of
from tapete_audit.reading.sources import Line
from tapete_audit.report.conduct import Conduct, conduct_of
from tapete_log import entries as kinds
from tapete_log.entries import Entry, entry_of
from tapete_log.export_format import LiveMatch, MatchStart
from tapete_log.faults import UNKNOWN_GAME, LogFault
from tapete_log.record import Record
from tapete_log.replay import logged_opening, replay_steps
from tapete_log.results import match_ended
from tapete_log.signing import PublicKeys, Seal
from tapete_log.table_log import TableLog
from tapete_log.tournaments.tables import table_terms, tournament_of
from tapete_log.transparency import leaves

_KINDS: dict[str, type[Record]] = {
    "live": LiveMatch,
    "match": MatchStart,
    "seal": Seal,
    **leaves.RECORDS,
}


@dataclass
class Log:
    """A finished match as the file has it."""

    place: Place
    start: MatchStart
    entries: list[Entry] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    seal: tuple[Place, Seal] | None = None


class Replayed(NamedTuple):
    place: Place
    carried: bool
    last_hash: str
    result: bytes
    """A MatchEnded, packed because a period can have a great many."""
    is_whole: bool
    """The replay reached the end. If not, `result` has the opening's seats at most, and no payout."""
    conduct: Conduct
    terms: dict[str, Any] | None
    """Of a tournament's table that was opened."""
    opening_entry: bytes
    """What the public log must have for its opening, if anything."""
    seal_entry: bytes


class Logged(NamedTuple):
    """A record of the public log."""

    place: Place
    fields: Fields
    entry: bytes


class Stretch(NamedTuple):
    canonical: bytes
    records: int
    last_line: int
    live: list[tuple[Place, LiveMatch]]
    matches: list[Replayed]
    logged: list[Logged]
    findings: list[Finding]
    findings_left_out: int


def check_stretch(file: str, lines: Sequence[Line], public_keys: Sequence[bytes]) -> Stretch:
    findings, keys = Findings(), PublicKeys(public_keys)
    forms: list[bytes] = []
    live, matches, logged = [], [], []
    for found in logs_in(file, lines, forms, findings):
        if isinstance(found, Log):
            matches.append(_check(found, keys, findings))
        elif isinstance(found, Logged):
            logged.append(found)
        else:
            live.append(found)
    return Stretch(
        b"".join(forms),
        len(forms),
        lines[-1][0],
        live,
        matches,
        logged,
        findings.in_order(),
        findings.left_out,
    )


def logs_in(
    file: str, lines: Sequence[Line], forms: list[bytes], findings: Findings
) -> Iterator[Log | Logged | tuple[Place, LiveMatch]]:
    """The finished and the live matches, and the public log. Adds each record's canonical form to `forms`."""
    log: Log | None = None
    for line, text in lines:
        if log and not log.seal and (plain := plain_entry(text)):
            log.entries.append(plain[0])
            log.lines.append(line)
            forms.append(plain[1])
            continue
        try:
            fields, form = parse(text, file, line)
            forms.append(form)
            if fields["type"] in ("entry", "seal"):
                _extend(log, fields, file, line)
                continue
            record = record_of(fields, _KINDS)
        except (BadRecord, ValueError) as problem:
            findings.add("bad_record", Place(file, line), str(problem), table=log.start.table if log else "")
            continue
        if isinstance(record, LiveMatch):
            yield Place(file, line), record
        elif isinstance(record, MatchStart):
            if log:
                yield log
            log = Log(Place(file, line), record)
        else:
            yield Logged(Place(file, line), fields, leaves.entry_for_form(form))
    if log:
        yield log


def _extend(log: Log | None, fields: Fields, file: str, line: int) -> None:
    if log is None or log.seal:
        raise BadRecord(f"This {fields['type']} belongs to no match.")
    if fields["type"] == "entry":
        log.entries.append(entry_of(fields))
        log.lines.append(line)
    else:
        log.seal = Place(file, line), record_of(fields, {"seal": Seal})


def _check(log: Log, keys: PublicKeys, findings: Findings) -> Replayed:
    state = _replay(log, findings)
    _check_seal(log, keys, findings)
    counts = Counter([entry.kind for entry in log.entries])
    moves = sum(counts[kind] for kind in kinds.STEPS)
    result, conduct = None, Conduct(moves)
    if state is not None:
        try:
            result, conduct = match_ended(state), conduct_of(state, moves, counts[kinds.LATE])
        except ValueError as error:
            findings.add("bad_entry", log.place, f"A number is too large: {error}", table=log.start.table)
    conduct = conduct._replace(sealed_by=log.seal[1].key if log.seal else "")
    last_hash = log.entries[-1].hash if log.entries else ""
    packed = (result or _as_opened(log)).SerializeToString()
    terms = None
    if state and state.last.kind != kinds.ABORT and tournament_of(log.start.table):
        terms = table_terms(state.opening) | {"stake": state.opening.stake, "private": state.opening.private}
    is_whole = result is not None
    return Replayed(
        log.place, log.start.carried, last_hash, packed, is_whole, conduct, terms, *_entries_for(log)
    )


def _entries_for(log: Log) -> tuple[bytes, bytes]:
    if not log.entries:
        return b"", b""
    table, last = log.start.table, log.entries[-1]
    opening = leaves.opening_leaf(table, log.entries[0])
    seal = leaves.seal_leaf(table, last.seq, last.at, last.hash)
    return leaves.entry_for(opening) if opening else b"", leaves.entry_for(seal)


def _replay(log: Log, findings: Findings) -> TableLog | None:
    """The table at its end. With a false last entry it has the true one, which the ledger is then held to."""
    state, passed = None, 0
    try:
        for state in replay_steps(log.start.table, log.entries):  # noqa: B007
            passed += 1
    except LogFault as fault:
        if fault.code == UNKNOWN_GAME:
            raise UnusableInput(f"{log.place}: the match cannot be replayed. {fault.sentence}") from None
        wrong = -1 if fault.code == "unfinished_log" else passed
        findings.add(
            fault.code,
            Place(log.place.file, log.lines[wrong]) if log.lines else log.place,
            fault.sentence,
            table=log.start.table,
            expected=fault.expected,
            found=fault.found,
        )
    return state if state and state.is_over else None


def _check_seal(log: Log, keys: PublicKeys, findings: Findings) -> None:
    table = log.start.table
    if log.seal is None:
        findings.add("bad_seal", log.place, "The match has no seal.", table=table)
        return
    place, seal = log.seal
    if log.entries:
        last = log.entries[-1]
        findings.add_difference(
            "bad_seal",
            place,
            "The seal is not on the log's last entry.",
            {"table": table, "seq": last.seq, "at": last.at, "hash": last.hash},
            {"table": seal.table, "seq": seal.seq, "at": seal.at, "hash": seal.hash},
            table=table,
        )
    if not seal.is_signed_by(keys):
        sentence = "The seal is not signed by any of the keys."
        findings.add("bad_seal", place, sentence, table=table, expected=[*keys.by_id], found=seal.key)


def _as_opened(log: Log) -> MatchEnded:
    """As much as can be read of a log that does not replay, so that one fault is not reported many times over."""
    result = MatchEnded(table_id=log.start.table)
    with suppress(ValueError, IndexError, KeyError):
        result.opened_ms, result.ended_ms = log.entries[0].at, log.entries[-1].at
        opening = logged_opening(log.entries[0])
        result.game, result.stake = opening.game, opening.stake
        for seat in opening.seats:
            result.seats.add(player_id=seat.player, hold_id=seat.hold, match_number=seat.number)
    return result
