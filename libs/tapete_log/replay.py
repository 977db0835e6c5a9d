"""Rebuilding a table from its entries, and checking each on the way."""

from collections.abc import Iterator, Sequence
from typing import Any

from tapete_log import entries as kinds
from tapete_log.entries import Chain, Entry, commitment_to
from tapete_log.faults import UNKNOWN_GAME, LogFault
from tapete_log.opening import Opening
from tapete_log.table_log import TableLog
from tapete_rules import IllegalMove
from tapete_rules.catalogue import UnknownGame
from tapete_rules.core.refusal import RulesFault

_WRONG_DATA = {
    kinds.MOVE: ("illegal_move", "The move is not in its canonical spelling."),
    kinds.LATE: ("wrong_house_move", "The house played another move than the rules give a late seat."),
    kinds.AUTO: ("wrong_house_move", "The house played another move than the rules give an absent seat."),
    kinds.HOUSE: ("wrong_chance", "The house's step is not the one that the seed gives."),
}


def replay(table: str, entries: Sequence[Entry], secret: bytes | None = None) -> TableLog:
    """The table after all its entries. Raises LogFault at the first that is wrong."""
    *_, log = replay_steps(table, entries, secret)
    return log


def replay_steps(table: str, entries: Sequence[Entry], secret: bytes | None = None) -> Iterator[TableLog]:
    """The one TableLog, given again after each entry. Without `secret`, the last entry must reveal it."""
    if not entries:
        raise LogFault("bad_entry", "The log is empty.")
    log: TableLog | None = None
    for logged in entries:
        try:
            if log is None:
                log = _open(table, logged, secret or revealed_secret(entries[-1]))
            else:
                _append(log, logged)
            made = log.entries[-1]
            if made != logged or (type(logged.data) is dict and not _same(made.data, logged.data)):
                _compare(made, logged)
        except LogFault as fault:
            fault.seq = fault.seq or logged.seq
            raise
        yield log


def revealed_secret(last: Entry) -> bytes:
    try:
        if last.kind in kinds.LAST and isinstance(last.data, dict):
            return bytes.fromhex(last.data["secret"])
    except (KeyError, TypeError, ValueError):
        pass
    fault = LogFault("unfinished_log", "The log's last entry does not reveal the table's secret.")
    fault.seq = last.seq
    raise fault


def logged_opening(first: Entry) -> Opening:
    """Raises ValueError if the entry holds none."""
    is_abort = first.kind == kinds.ABORT and isinstance(first.data, dict)
    return Opening.model_validate(first.data.get("opening") if is_abort else first.data)  # type: ignore[union-attr]


def _open(table: str, first: Entry, secret: bytes) -> TableLog:
    try:
        log = TableLog(table, secret, logged_opening(first), first.at, abort=first.kind == kinds.ABORT)
    except ValueError as error:
        # If the hash does not follow, the game's name may have been changed to keep the log from being judged.
        if isinstance(error, UnknownGame) and Chain(table, secret).link("", *first[:-1]) == first:
            raise LogFault(UNKNOWN_GAME, str(error)) from None
        raise LogFault("bad_opening", f"The opening is not allowed: {error}") from None
    if (actual := commitment_to(secret)) != log.opening.commitment:
        sentence = "The secret is not the one that the table committed to."
        raise LogFault("wrong_commitment", sentence, expected=log.opening.commitment, found=actual)
    return log


def _append(log: TableLog, logged: Entry) -> None:
    try:
        log.append(logged.at, logged.kind, logged.seat, logged.data)
    except IllegalMove as refusal:
        code = "wrong_commitment" if refusal.code == "wrong_seed" else "illegal_move"
        sentence = f"The rules refuse this entry ({refusal.code}): {refusal.sentence}"
        legal = log.match.legal_moves(logged.seat) if log.match and logged.kind == kinds.MOVE else []
        raise LogFault(code, sentence, expected=", ".join(legal[:20]), found=logged.data) from None
    except RulesFault as fault:
        raise LogFault("bad_entry", f"A table would have stopped before this entry. {fault}") from fault


def _compare(made: Entry, logged: Entry) -> None:
    if not _same(made.data, logged.data):
        raise _data_fault(made, logged)
    for field, code, sentence in (
        ("seq", "broken_chain", "An entry is missing, repeated or out of place."),
        ("kind", "bad_entry", "The entry is of the wrong kind."),
        ("seat", "bad_entry", "The entry names the wrong seat."),
        ("at", "time_runs_back", "The entry is dated before the one that it follows."),
        ("deadline", "wrong_deadline", "The deadline is not the one that the game's clock gives."),
        ("hash", "broken_chain", "The entry's hash does not follow from its fields and the hash before."),
    ):
        if getattr(made, field) != getattr(logged, field):
            raise LogFault(code, sentence, expected=getattr(made, field), found=getattr(logged, field))


def _same(made: Any, logged: Any) -> bool:
    """Python takes `true` for 1, and 1.0 too. The canonical form does not."""
    if type(made) is not type(logged):
        return False
    if type(made) is dict:
        return made.keys() == logged.keys() and all(map(_same, made.values(), map(logged.get, made)))
    if type(made) is list:
        return len(made) == len(logged) and all(map(_same, made, logged))
    return bool(made == logged)


def _data_fault(made: Entry, logged: Entry) -> LogFault:
    if isinstance(made.data, dict) and isinstance(logged.data, dict):
        for field in ("winners", "scores", "jackpot_seats", "payout"):
            expected, found = made.data.get(field, ""), logged.data.get(field, "")
            if made.kind in kinds.LAST and not _same(expected, found):
                code = "wrong_payout" if field == "payout" else "wrong_outcome"
                return LogFault(code, f"The replay disagrees on the {field}.", expected=expected, found=found)
    code, sentence = _WRONG_DATA.get(made.kind, ("bad_entry", "The entry holds other data than it should."))
    return LogFault(code, sentence, expected=made.data, found=logged.data)
