"""An export's three files: their records, and the signature that closes each.

A part is a header, what is carried in from earlier periods, the period's own records, and a signature.
The jackpot's records are those of `tapete_log.jackpots`.
"""

import hashlib
import json
from typing import Any, Literal

from tapete_log.canonical import canonical
from tapete_log.record import Record
from tapete_log.signing import PublicKeys, Signer
from tapete_log.tournaments.steps import Step

FIRST_FORMAT, FORMAT = 1, 2
"""A part is of format 2 if it was cut after its service's upgrade from 0.1.0 was finished, and keeps its format."""

IN_FLIGHT_MS = 10 * 60_000
"""A payment or journal entry that is still due at its part's cut is a finding once its cause is this old."""
LONGEST_QUEUE_MS = 10 * 60_000
"""The lobby lets no ticket wait longer."""
LONG_MATCH_MS = 30 * 60_000
"""A match that lasted longer is carried into the following periods for as long as its payment can be in flight."""
STUCK_HOLD_MS = 60 * 60_000
"""More than those three together. So an open hold this old, of no match that the export shows, is stuck."""

Part = Literal["ledger", "jackpots", "tables"]
PARTS: tuple[Part, ...] = ("ledger", "jackpots", "tables")
"""In the order in which they are cut. Each is the file `<part>.jsonl`."""

TransferKind = Literal[
    "grant",
    "daily_grant",
    "credit",
    "debit",
    "hold",
    "release",
    "cashout",
    "settlement",
    "forfeit",
    "jackpot",
    "funding",
    "reward",
    "top_up",
    "refund",
    "entry",
    "entry_refund",
    "tournament_prize",
]


class Header(Record):
    type: Literal["header"] = "header"
    format: int
    part: Part
    period: int
    opened_at: int
    """When the period before was cut; 0 in the first."""
    cut_at: int
    opened_position: int
    cut_position: int
    """The part's own records have the positions after `opened_position`, up to this. Both are 0 in `tables`."""
    previous: str
    """The digest of this part in the period before; "" in the first."""


class Signature(Record):
    type: Literal["signature"] = "signature"
    records: int
    digest: str
    keys: list[str]
    """Every public key of the deployment, in hex. They prove nothing unless they match the auditor's own."""
    key: str
    signature: str

    def is_signed_by(self, keys: PublicKeys) -> bool:
        return keys.signed(self.key, _statement(self.records, self.digest, self.keys), self.signature)


class Balance(Record):
    """Carried in: an account as the period opened."""

    type: Literal["balance"] = "balance"
    account: str
    amount: int


class OpenHold(Record):
    """Carried in: a hold that was open as the period opened."""

    type: Literal["hold"] = "hold"
    hold: str
    player: str
    amount: int
    at: int


class Transfer(Record):
    """One at or before the header's `opened_position` is carried in: a cash-out from a match not yet settled."""

    type: Literal["transfer"] = "transfer"
    position: int
    at: int
    key: str
    """`grant:PLAYER`, `daily:PLAYER:DAY`, `adjust:KEY`, `hold:HOLD`, `release:HOLD`, `cashout:HOLD`,
    `settle:TABLE`, `forfeit:TABLE`, `pool:POOL:SEQ` for a jackpot or a funding, `reward:TABLE`,
    `top_up:PLAYER:TIME`, `loss:TABLE:PLAYER` for a refund, `entry:HOLD`, `refund:TOURNAMENT:SEQ` for an entry's
    refund, or `prizes:TOURNAMENT`."""
    kind: TransferKind
    postings: dict[str, int]
    """By account. They sum to zero, and none is zero."""
    holds: list[str]
    """The hold that it opens, or those that it closes."""
    table: str
    by: str
    why: str


class Terms(Record):
    """What the wallet grants from here on. The first in a ledger marks the point from which rulings 2 apply.

    It takes a position, as a transfer does. The latest at or before the header's `opened_position` is carried in.
    """

    type: Literal["terms"] = "terms"
    position: int
    at: int
    rulings: Literal[2]
    since: int
    """The `at` of the ledger's first terms."""
    starting_grant: int
    daily_grant: int
    reward: int = 0
    rewards_per_day: int = 0
    """In coins."""
    top_up: int = 0
    broke_below: int = 0
    top_up_every_ms: int = 0
    by: str
    why: str


class TournamentStep(Record):
    """It takes a position, and the transfer that it calls for, if any, takes the next.

    The steps so far of each tournament that was not over at the header's `opened_position` are carried in.
    """

    type: Literal["tournament"] = "tournament"
    position: int
    at: int
    tournament: str
    seq: int
    step: Step


class LiveMatch(Record):
    """A match still in play at the table's cut. Its log stays behind, since it holds the secret."""

    type: Literal["live"] = "live"
    table: str
    opened_at: int
    holds: list[str]


class MatchStart(Record):
    """A finished match's entries follow it, and then its seal."""

    type: Literal["match"] = "match"
    table: str
    carried: bool
    """It belongs to an earlier period, and is here because this period's ledger or journal may refer to it."""


class Digest:
    """SHA-256 over the canonical form of each record, so that spacing and the order of keys do not matter."""

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self.records = 0

    def add(self, record: dict[str, Any]) -> None:
        self.add_canonical(canonical(record), 1)

    def add_canonical(self, joined: bytes, records: int) -> None:
        self._hash.update(joined)
        self.records += records

    def hex(self) -> str:
        return self._hash.hexdigest()

    def signed(self, signer: Signer, keys: PublicKeys) -> Signature:
        listed = [key.hex() for key in keys.by_id.values()]
        signature = signer.sign(_statement(self.records, self.hex(), listed))
        return Signature(
            records=self.records, digest=self.hex(), keys=listed, key=signer.id, signature=signature
        )


def line_of(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _statement(records: int, digest: str, keys: list[str]) -> list[Any]:
    return ["tapete/export/1", records, digest, keys]
