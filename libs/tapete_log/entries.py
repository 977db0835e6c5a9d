"""The entries of a log, and the keyed hash chain through them."""

import hashlib
import hmac
from operator import itemgetter
from typing import Any, NamedTuple

from tapete_log.canonical import canonical

OPEN = "open"  # data: the opening
ABORT = "abort"  # in place of OPEN; data: the opening and the secret
READY = "ready"  # data: the seat's seed in hex, or ""
START = "start"
MOVE = "move"  # a seat's own; data: the move
LATE = "late"  # the house's move for a seat whose deadline passed
AUTO = "auto"  # the house's move for a seat that is away or has left
HOUSE = "house"  # the house's own step as a deadline passes
AWAY = "away"
BACK = "back"
LEFT = "left"
END = "end"  # data: the secret, the outcome and the payout
VOID = "void"  # data: the secret, who, why and the refunds

STEPS = frozenset({MOVE, LATE, AUTO, HOUSE})
LAST = frozenset({ABORT, END, VOID})
NO_SEAT = -1

Data = str | dict[str, Any]


class Entry(NamedTuple):
    seq: int
    at: int
    """The server's time, in milliseconds since 1970."""
    kind: str
    seat: int
    data: Data
    deadline: int
    """The deadline that this entry sets, or 0."""
    hash: str

    def record(self) -> dict[str, Any]:
        return {"type": "entry", **self._asdict()}


_SHAPES = {(int, int, str, int, data, int, str) for data in (str, dict)}
_FIELDS = itemgetter(*Entry._fields)


def entry_of(record: dict[str, Any]) -> Entry:
    """The reverse of `Entry.record`. Raises ValueError for a field that is missing, extra or of another type."""
    try:
        fields = _FIELDS(record)
    except KeyError as missing:
        raise ValueError(f"The entry has no {missing}.") from None
    if len(record) != len(fields) + 1 or tuple(map(type, fields)) not in _SHAPES:
        raise ValueError("The entry has an unknown field, or a value of the wrong type.")
    return Entry._make(fields)


def commitment_to(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def match_seed(secret: bytes, table: str, seeds: list[str]) -> bytes:
    """Every seat's seed goes in, so nobody who committed first can choose the result."""
    return hmac.digest(secret, canonical(["tapete/seed/1", table, seeds]), "sha256")


class Chain:
    """Keyed from the secret: with a plain hash, a receipt would let an opponent test guesses at a hidden move."""

    def __init__(self, table: str, secret: bytes) -> None:
        key = hmac.digest(secret, canonical(["tapete/chain/1", table]), "sha256")
        self._keyed = hmac.new(key, digestmod="sha256")  # copying it is quicker than keying again

    def link(
        self, previous: str, seq: int, at: int, kind: str, seat: int, data: Data, deadline: int
    ) -> Entry:
        """The entry with its hash. `previous` is the hash before it, and "" for the first."""
        # The canonical list of these seven, written out because every move passes through here.
        head, mac = f"l{len(previous)}:{previous}i{seq}ei{at}e{len(kind)}:{kind}i{seat}e", self._keyed.copy()
        if type(data) is str and data.isascii():
            mac.update(f"{head}{len(data)}:{data}i{deadline}ee".encode())
        else:
            mac.update(b"%b%bi%dee" % (head.encode(), canonical(data), deadline))
        return Entry(seq, at, kind, seat, data, deadline, mac.hexdigest())
