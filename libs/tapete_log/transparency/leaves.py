"""What the public log's leaves stand for. The log holds only their hashes, and exports hold the records.

Each record has a secret in it, a keyed hash or a salt, so nobody can test a guess against its leaf.
"""

from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import Field

from tapete_log import entries as kinds
from tapete_log.canonical import canonical
from tapete_log.entries import Entry
from tapete_log.record import Record
from tapete_log.tournaments.tables import tournament_of

HexHash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Size = Annotated[int, Field(ge=0, lt=2**63)]
SegmentPart = Literal["ledger", "jackpots"]
SEGMENT_PARTS: tuple[SegmentPart, ...] = ("ledger", "jackpots")


class StartLeaf(Record):
    """The first leaf of a deployment's first tree. It commits to all that was exported before."""

    type: Literal["start_leaf"] = "start_leaf"
    at: int
    period: int
    """The last that was cut before the log, or 0."""
    digests: dict[str, str]
    """Of that period, by part. Each part's header has the digest of the one before."""
    salt: str


class RestoreLeaf(Record):
    """The first leaf after a restore. It commits to the last checkpoint that the backup had."""

    type: Literal["restore_leaf"] = "restore_leaf"
    at: int
    origin: str
    size: int
    root: str
    salt: str


class OpeningLeaf(Record):
    type: Literal["opening_leaf"] = "opening_leaf"
    table: str
    at: int
    holds: list[str]
    hash: str
    """Of the log's first entry."""


class SealLeaf(Record):
    type: Literal["seal_leaf"] = "seal_leaf"
    table: str
    seq: int
    at: int
    hash: str
    """Of the log's last entry, and so of all of it."""


class SegmentLeaf(Record):
    """The next records of the ledger or the journal. A segment never spans a cut."""

    type: Literal["segment_leaf"] = "segment_leaf"
    part: SegmentPart
    period: int
    after: int
    position: int
    """It has the records whose positions are above `after`, up to this."""
    digest: str
    salt: str


class CutLeaf(Record):
    """The last leaf of an export period."""

    type: Literal["cut_leaf"] = "cut_leaf"
    period: int
    salt: str


class TreeStart(Record):
    """No leaf: in an export, it says where in which tree the leaves that follow it are."""

    type: Literal["tree"] = "tree"
    origin: str
    size: Size
    edge: list[HexHash]
    """As in `GrowingTree`, for the `size` leaves that are left out."""


RECORDS: dict[str, type[Record]] = {
    kind.model_fields["type"].default: kind
    for kind in (StartLeaf, RestoreLeaf, OpeningLeaf, SealLeaf, SegmentLeaf, CutLeaf, TreeStart)
}


def entry_for(record: dict[str, Any]) -> bytes:
    """What the public log holds for a leaf's record."""
    return entry_for_form(canonical(record))


def entry_for_form(form: bytes) -> bytes:
    return sha256(b"tapete/leaf/1" + form).digest()


def opening_leaf(table: str, first: Entry) -> dict[str, Any] | None:
    """Only a staked or a tournament's table has one. Nor has an abort, or an opening that is too damaged to read."""
    opening: Any = first.data
    try:
        if first.kind != kinds.OPEN or not (opening["stake"] or tournament_of(table)):
            return None
        holds = [seat["hold"] for seat in opening["seats"] if seat["hold"]]
    except (KeyError, TypeError):
        return None
    return {"type": "opening_leaf", "table": table, "at": first.at, "holds": holds, "hash": first.hash}


def seal_leaf(table: str, seq: int, at: int, last_hash: str) -> dict[str, Any]:
    return {"type": "seal_leaf", "table": table, "seq": seq, "at": at, "hash": last_hash}
