"""The part of the ledger that one batch works on, in memory, and the only code that moves coins."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from tapete_log.accounts import PLAYER_PREFIX, may_go_below_zero, of_player
from tapete_log.export_format import Terms, TransferKind
from tapete_log.rulings import Received
from tapete_rpc.errors import TapeteError
from tapete_runtime.db.statements import as_json
from tapete_wallet import errors
from tapete_wallet.play_limits import PlayLimits

NOT_YET = 2**62
"""In place of the position of a transfer that is still to come."""
_LARGEST = 2**63 - 1


@dataclass(slots=True)
class Account:
    balance: int = 0
    held: int = 0
    entered: int = 0
    position: int = 0
    limits_id: str | None = None


@dataclass(slots=True)
class Hold:
    """One with no player is a tombstone: it was released before it came."""

    player: str = ""
    amount: int = 0
    at: int = 0
    opened: int = 0
    closed: int = NOT_YET
    settled: int = NOT_YET
    """The same as `closed`, but for a cash-out, which waits for its table's settlement."""
    closed_by: str = ""
    table_id: str = ""

    @property
    def is_open(self) -> bool:
        return self.closed == NOT_YET


@dataclass
class Entry:
    """What a player has paid to enter a tournament."""

    hold: str
    tournament: str
    player: str
    amount: int
    at: int
    paid: int = 0
    """Its refund or prize."""
    closed_at: int = 0


@dataclass
class TournamentTotals:
    """As much as the wallet needs to know of a tournament."""

    id: str
    entry: int
    added: int
    seq: int = 0
    closed: int = NOT_YET
    """The position of its last step."""


class Bar(NamedTuple):
    barred: bool = False
    version: int = 0


class Refunded(NamedTuple):
    """By one member of support, on the last day on which they refunded anything."""

    day: int = 0
    coins: int = 0

    def on(self, day: int) -> int:
        return self.coins if self.day >= day else 0


class Outcome(NamedTuple):
    """What is stored with a key."""

    request: int
    answer: int
    error: str


@dataclass
class Wanted:
    """What to load for a batch. The players of the holds come with them."""

    keys: set[str] = field(default_factory=set)
    accounts: set[str] = field(default_factory=set)
    holds: set[str] = field(default_factory=set)
    bars: set[str] = field(default_factory=set)
    """By player."""
    terms: bool = False
    limits: set[str] = field(default_factory=set)
    """The accounts that must have limits, if only empty ones. Any others' come with their accounts."""
    received: set[str] = field(default_factory=set)
    """By player."""
    tournaments: set[str] = field(default_factory=set)
    entries: set[str] = field(default_factory=set)
    """By hold. Their players come with them."""
    all_entries: set[str] = field(default_factory=set)
    """By tournament."""
    refunders: set[str] = field(default_factory=set)


class Order(Protocol):
    """One item of a batch."""

    def want(self, wanted: Wanted) -> None:
        """Name everything that `apply` may touch."""

    def apply(self, uow: "UnitOfWork") -> int:
        """Gives its caller's answer, or raises TapeteError having moved no coin."""


def fingerprint(request: str) -> int:
    return int.from_bytes(hashlib.blake2b(request.encode(), digest_size=8).digest(), signed=True)


class UnitOfWork:
    def __init__(
        self,
        position: int,
        now: int,
        outcomes: dict[str, Outcome],
        accounts: dict[str, Account],
        holds: dict[str, Hold],
        bars: dict[str, Bar],
        terms: Terms | None,
    ) -> None:
        self.position = position
        self.now = now
        self.outcomes = outcomes
        self.accounts = accounts
        self.holds = holds
        self.bars = bars
        self.terms = terms
        """The latest, if they were wanted. There are none until the upgrade from 0.1.0 is finished."""
        self.limits: dict[str, PlayLimits] = {}
        """By `Account.limits_id`."""
        self.newly_limited: list[str] = []
        self.merged_limits: list[tuple[str, str]] = []
        """The id of each that is no more, and of the one that took it in."""
        self.received: dict[str, Received] = {}
        self.refunders: dict[str, Refunded] = {}
        self.tournaments: dict[str, TournamentTotals] = {}
        self.entries: dict[str, Entry] = {}
        """By hold. These four are saved whole."""
        self.new_steps: list[dict[str, Any]] = []
        self.new_terms: list[Terms] = []
        self.changed_bars: dict[str, Bar] = {}
        self.changed_accounts: dict[str, Account] = {}
        self.changed_holds: dict[str, Hold] = {}
        self.transfers: list[dict[str, Any]] = []
        self.refusals: list[dict[str, Any]] = []
        self.events: list[dict[str, Any]] = []
        self.credits: dict[str, int] = {}
        """The coins that players are to be told of, by player. One event carries them all."""
        self._player_lines: list[dict[str, Any]] = []
        self._house_changes: dict[str, int] = {}

    def recall(self, key: str, request: int) -> int | None:
        """The answer that this request was given before, or None if the key is new. A refusal is raised again."""
        if (outcome := self.outcomes.get(key)) is None:
            return None
        if outcome.request != request:
            raise errors.key_reused(key)
        if outcome.error:
            raise errors.from_stored_form(outcome.error)
        return outcome.answer

    def remember_refusal(self, key: str, request: int, error: TapeteError) -> None:
        stored = errors.stored_form(error)
        self.outcomes[key] = Outcome(request, 0, stored)
        self.refusals.append({"key": key, "request": request, "error": stored})

    def open_account(self, name: str) -> None:
        self.accounts[name] = self.changed_accounts[name] = Account()

    def set_bar(self, player: str, bar: Bar) -> None:
        """Unless a later one is known."""
        if bar.version >= self.bars.get(player, Bar()).version:
            self.bars[player] = self.changed_bars[player] = bar

    def limits_of(self, player: str) -> PlayLimits | None:
        account = self.accounts.get(of_player(player))
        return self.limits[account.limits_id] if account and account.limits_id else None

    def begin_limits(self, name: str, limits: PlayLimits) -> None:
        self.accounts[name].limits_id, self.limits[name] = name, limits
        self.newly_limited.append(name)

    def share_limits(self, player: str, other: str) -> None:
        """From now on both players, and all who share with either, have the tighter limits and one set of totals."""
        own, theirs = self.accounts[of_player(player)], self.accounts.get(of_player(other))
        if not (theirs and (kept := theirs.limits_id)) or own.limits_id == kept:
            return
        if not own.limits_id:  # it was opened in this batch
            self.begin_limits(of_player(player), PlayLimits())
        gone = str(own.limits_id)
        self.limits[kept].absorb(self.limits.pop(gone))
        self.merged_limits.append((gone, kept))
        for account in self.accounts.values():
            if account.limits_id == gone:
                account.limits_id = kept

    def set_terms(self, grants: Mapping[str, int], by: str, why: str) -> None:
        """`grants` has the amounts of a `Terms`."""
        self.post(f"terms:{self.position + 1}", "terms", {}, by=by, why=why)
        since = self.terms.since if self.terms else self.now
        place = {"position": self.position, "at": self.now, "rulings": 2, "since": since}
        self.terms = Terms.model_validate({**place, **grants, "by": by, "why": why})
        self.new_terms.append(self.terms)

    def check(self, postings: Mapping[str, int]) -> None:
        """Raise what `post` would."""
        for name, amount in postings.items():
            if (account := self.accounts.get(name)) is None:
                raise errors.unknown_player(name.removeprefix(PLAYER_PREFIX))
            if account.balance + amount < 0 and not may_go_below_zero(name):
                raise errors.too_few_coins(-amount, account.balance)
            if abs(account.balance + amount) > _LARGEST:
                raise errors.too_many_coins()

    def post(
        self,
        key: str,
        kind: TransferKind | Literal["terms", "tournament"],
        postings: dict[str, int],
        *,
        request: int = 0,
        answer_with: str = "",
        holds: Sequence[str] = (),
        table: str = "",
        by: str = "",
        why: str = "",
        caused_at: int | None = None,
    ) -> int:
        """Make a transfer, whole or not at all. Gives the new balance of the account `answer_with`."""
        if 0 in postings.values():
            postings = {name: amount for name, amount in postings.items() if amount}
        if sum(postings.values()) or key in self.outcomes:
            raise AssertionError(f"The transfer {key} does not balance, or was made before.")
        self.check(postings)
        self.position += 1
        for name, amount in postings.items():
            self._add(name, amount)
        answer = self.accounts[answer_with].balance if answer_with else 0
        self.outcomes[key] = Outcome(request, answer, "")
        self.transfers.append(
            {
                "position": self.position,
                "key": key,
                "at": self.now,
                "request": request,
                "answer": answer,
                "caused_at": caused_at,
                "kind": kind,
                "postings": as_json(postings),
                "holds": " ".join(holds),
                "table_id": table,
                "who": by,
                "why": why,
            }
        )
        return answer

    def open_hold(self, hold_id: str, player: str, amount: int) -> None:
        """By the transfer just posted."""
        self.holds[hold_id] = self.changed_holds[hold_id] = Hold(player, amount, self.now, self.position)
        self._touch(of_player(player)).held += amount
        if limits := self.limits_of(player):
            limits.count_stake(amount, self.now)

    def close_hold(self, hold_id: str, kind: TransferKind, paid: int, table: str = "") -> None:
        """By the transfer just posted. `paid` is all that its player gets for it."""
        hold = self.changed_holds[hold_id] = self.holds[hold_id]
        hold.closed, hold.closed_by, hold.table_id = self.position, kind, table
        self._touch(of_player(hold.player)).held -= hold.amount
        if limits := self.limits_of(hold.player):
            limits.count_result(hold.amount, hold.at, paid, self.now)

    def open_entry(self, hold_id: str, tournament: str) -> None:
        """By the transfer just posted. Against its player's limits it is a stake until the entry is closed."""
        hold = self.changed_holds[hold_id] = self.holds[hold_id]
        hold.closed, hold.settled, hold.closed_by = self.position, self.position, "entry"
        account = self._touch(of_player(hold.player))
        account.held, account.entered = account.held - hold.amount, account.entered + hold.amount
        self.entries[hold_id] = Entry(hold_id, tournament, hold.player, hold.amount, hold.at)

    def close_entry(self, entry: Entry, paid: int) -> None:
        """By the transfer just posted."""
        entry.paid, entry.closed_at = paid, self.now
        self._touch(of_player(entry.player)).entered -= entry.amount
        if limits := self.limits_of(entry.player):
            limits.count_result(entry.amount, entry.at, paid, self.now)

    def settle_hold(self, hold_id: str) -> None:
        """The transfer just posted is the last that can concern it."""
        hold = self.changed_holds[hold_id] = self.holds[hold_id]
        hold.settled = self.position

    def add_tombstone(self, hold_id: str) -> None:
        tombstone = Hold(at=self.now, closed=0, settled=0, closed_by="release")
        self.holds[hold_id] = self.changed_holds[hold_id] = tombstone

    def lines(self) -> list[dict[str, Any]]:
        house = ((name, self.accounts[name], amount) for name, amount in self._house_changes.items())
        return self._player_lines + [_line(*change) for change in house]

    def _add(self, name: str, amount: int) -> None:
        account = self._touch(name)
        account.balance += amount
        if name.startswith(PLAYER_PREFIX):
            self._player_lines.append(_line(name, account, amount))
        else:
            self._house_changes[name] = self._house_changes.get(name, 0) + amount

    def _touch(self, name: str) -> Account:
        account = self.changed_accounts[name] = self.accounts[name]
        account.position = self.position
        return account


def _line(name: str, account: Account, amount: int) -> dict[str, Any]:
    return {"account": name, "position": account.position, "amount": amount, "balance": account.balance}
