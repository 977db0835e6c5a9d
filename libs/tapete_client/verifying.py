"""A player's own check: the finished log, against what this client was told while the match was played."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import aclosing
from pathlib import Path
from typing import Any, NamedTuple

from tapete.v1 import table_pb2 as pb
from tapete_client.connection import Connection
from tapete_client.table import Table
from tapete_log import entries as kinds
from tapete_log.entries import Entry, entry_of
from tapete_log.faults import UNKNOWN_GAME, LogFault
from tapete_log.replay import replay
from tapete_log.results import match_ended
from tapete_log.signing import PublicKeys, Seal, SealList
from tapete_log.table_log import TableLog
from tapete_rules import IllegalMove


class Unverified(Exception):
    """The log is not that of the match which this client played. `code` is stable."""

    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence


class Verified(NamedTuple):
    seal: Seal
    receipts: int
    """How many the log was held to."""
    used_own_seed: bool
    """If not, this player had no part in the shuffle: the client had no seed, or was not ready in time."""
    unconfirmed: list[int]
    """The `seq` of each move of this seat that this `Table` never had confirmed, as after resuming elsewhere."""


async def verify(client: Connection, table: Table, keys: Iterable[bytes] | None = None) -> Verified:
    """Fetch a finished match and replay it. Raises Unverified if it is not what `table` saw.

    Pass the operator's published public keys. Without them, the server is asked for its own.
    """
    if keys is None:
        keys = await keys_of_server(client)
    async with aclosing(client.once(client.table.GetLog, pb.GetLogRequest(table_id=table.id))) as responses:
        lines = b"".join([response.lines async for response in responses])
    return check_log(table, lines, keys)


async def keys_of_server(client: Connection) -> list[bytes]:
    return [key.key for key in (await client.call(client.table.ListKeys, pb.ListKeysRequest())).keys]


def check_log(table: Table, lines: bytes, keys: Iterable[bytes]) -> Verified:
    """As `verify`, for the lines that GetLog gave."""
    entries, seal = _read(lines)
    try:
        log = replay(table.id, entries)
    except LogFault as fault:
        if fault.code == UNKNOWN_GAME:
            raise Unverified(fault.code, f"This client cannot check the match. {fault.sentence}") from None
        raise Unverified(fault.code, f"Entry {fault.seq} does not replay. {fault.sentence}") from None
    if not (seal.is_on(table.id, log.last) and seal.is_signed_by(PublicKeys(keys))):
        raise Unverified("bad_seal", "The log is not sealed by any of the operator's keys.")
    _check_opening(table, log)
    for seq, receipt in table.receipts.items():
        if not 0 < seq <= len(entries) or entries[seq - 1].hash != receipt.hex():
            raise Unverified(
                "wrong_receipt", f"Entry {seq} is not the one that this client has a receipt for."
            )
    own = {
        entry.seq: entry.data for entry in entries if entry.kind == kinds.MOVE and entry.seat == table.seat
    }
    for seq, move in table.confirmed.items():
        if own.pop(seq, None) != _spelled(log, move):
            raise Unverified("wrong_move", f"Entry {seq} is not this seat's confirmed move, {move!r}.")
    if table.ending:
        _check_ending(table.ending, log, seal)
    used_own_seed = (
        bool(table.seed) and table.seat is not None and log.seeds.get(table.seat) == table.seed.hex()
    )
    return Verified(seal, len(table.receipts), used_own_seed, list(own))


def save_seal(table: Table, path: Path | str) -> None:
    """Add the seal that the match ended with to a file, for `tapete audit --seal`. It needs no server."""
    if table.ending is None:
        raise ValueError("This client has not seen the match end, so it has no seal.")
    path, seal = Path(path), _seal_of(table.ending.seal)
    kept = SealList.model_validate_json(path.read_text("utf-8-sig")).seals if path.exists() else []
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    seals = SealList(format=1, seals=kept if seal in kept else [*kept, seal])
    draft.write_text(seals.model_dump_json(indent=2) + "\n", "utf-8")
    draft.replace(path)


def _read(lines: bytes) -> tuple[list[Entry], Seal]:
    try:
        _, *entries, seal = map(json.loads, lines.splitlines())
        return [entry_of(entry) for entry in entries], Seal.model_validate(seal)
    except (ValueError, TypeError, RecursionError):
        raise Unverified("bad_record", "What the server gave is not a sealed log.") from None


def _check_opening(table: Table, log: TableLog) -> None:
    info, opening = table.info, log.opening
    if opening.commitment != info.commitment.hex():
        raise Unverified("wrong_commitment", "The secret is not the one that the table first committed to.")
    if [seat.seed_hash for seat in opening.seats] != [seat.seed_hash.hex() for seat in info.seats]:
        raise Unverified("wrong_seed", "The seats' seeds are not those that they first committed to.")
    own_hash = hashlib.sha256(table.seed).hexdigest()
    if table.seed and table.seat is not None and opening.seats[table.seat].seed_hash != own_hash:
        raise Unverified("wrong_seed", "This seat's seed is not the one that this client chose.")
    terms: dict[str, tuple[Any, Any]] = {
        **{name: (getattr(info, name), getattr(opening, name)) for name in _TERMS},
        "rules": (info.rules_version or 1, opening.rules),  # a server of 0.1.0 does not say
        "options": (dict(info.options), opening.options),
        "seats": (
            [(seat.player_id, seat.entry) for seat in info.seats],
            [(seat.player, seat.entry) for seat in opening.seats],
        ),
    }
    for name, (told, logged) in terms.items():
        if told != logged:
            raise Unverified("wrong_terms", f"The table gave its {name} as {told}, and the log has {logged}.")


def _check_ending(ending: pb.Ending, log: TableLog, seal: Seal) -> None:
    if _seal_of(ending.seal) != seal:
        raise Unverified("rewritten_match", "The log's seal is not the one that the match ended with.")
    seats = match_ended(log).seats
    winners = [number for number, seat in enumerate(seats) if seat.winner]
    if (list(ending.winners), list(ending.paid)) != (winners, [seat.paid for seat in seats]):
        raise Unverified("wrong_outcome", "The winners or prizes that were announced are not the log's.")
    if ending.forfeits and list(ending.forfeits) != [seat.forfeit for seat in seats]:
        raise Unverified("wrong_outcome", "The forfeits that were announced are not the log's.")


def _spelled(log: TableLog, move: str) -> str:
    try:
        return log.match.notation.spell(move) if log.match else move
    except IllegalMove:
        return move


def _seal_of(seal: pb.Seal) -> Seal:
    return Seal(
        table=seal.table_id,
        seq=seal.seq,
        at=seal.time_ms,
        hash=seal.hash.hex(),
        key=seal.key_id,
        signature=seal.signature.hex(),
    )


_TERMS = ("game", "stake", "rake", "jackpot_share", "private")
