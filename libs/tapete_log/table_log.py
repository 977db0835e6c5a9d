"""A table's state, which is only ever its entries applied in order.

Writing and replaying are one operation, `append`. A replay appends what the log says happened, and compares
the entry that comes out with the one that was logged.
"""

from collections.abc import Callable
from typing import Any

from tapete_log import entries as kinds
from tapete_log.entries import NO_SEAT, Chain, Data, Entry, commitment_to, match_seed
from tapete_log.faults import LogFault
from tapete_log.opening import Opening
from tapete_log.payout import payout_of, refund_of
from tapete_rules import Event, IllegalMove, Match, StakeKind, Step, new_match
from tapete_rules.core.steps import TIMEOUT
from tapete_rules.outcome_check import check_outcome

LATE_TURNS_UNTIL_AWAY = 3
THE_HOUSE = "house"
NOT_READY = "not_ready"
STALL, TAKEOVER = "stall", "takeover"
"""The house's reasons, in place of NOT_READY, when the server was interrupted while it waited for the seats."""
UNSTARTED = frozenset({NOT_READY, STALL, TAKEOVER})


class TableLog:
    def __init__(self, table: str, secret: bytes, opening: Opening, at: int, *, abort: bool = False) -> None:
        """Starts the log with its opening or its abort. Raises ValueError for an opening that is not allowed."""
        self.table = table
        self.secret = secret
        self.opening = opening
        self.match: Match | None = None
        self.seeds = {seat: "" for seat, terms in enumerate(opening.seats) if not terms.player}
        """By each seat that is ready. A house bot always is."""
        self.away: set[int] = set()
        self.left: set[int] = set()
        self.events: tuple[Event, ...] = ()
        """What the last entry made happen in the game."""
        self.deadline = 0 if abort else at + opening.ready_ms
        self.turn_ms = opening.ready_ms
        self.turn_seq = 1
        """The entry that set the running deadline."""
        self._turn = -1
        self._late_turns: dict[int, set[int]] = {}
        self._chain = Chain(table, secret)
        terms = opening.model_dump()
        if abort:
            kind, data = kinds.ABORT, {"opening": terms, "secret": secret.hex()}
        else:
            opening.check()
            kind, data = kinds.OPEN, terms
        self.entries = [self._chain.link("", 1, at, kind, NO_SEAT, data, self.deadline)]

    @property
    def last(self) -> Entry:
        return self.entries[-1]

    @property
    def is_over(self) -> bool:
        return self.entries[-1].kind in kinds.LAST

    @property
    def all_ready(self) -> bool:
        return len(self.seeds) == len(self.opening.seats)

    def append(self, at: int, kind: str, seat: int = NO_SEAT, data: Data = "") -> Entry:
        """Add an entry, or raise IllegalMove for a seat's act or LogFault for the house's, and change nothing.

        Where an entry's data follows from the state, as the house's moves and the end do, `data` is not read.
        After any other error, such as a RulesFault, the entries are whole but the match is spent.
        """
        last = self.entries[-1]
        if last.kind in kinds.LAST:
            raise IllegalMove("match_over", "The match is over.")
        act = _ACTS.get(kind)
        is_seated = 0 <= seat < len(self.opening.seats)
        if act is None or not (seat == NO_SEAT if kind in _SEATLESS else is_seated):
            raise LogFault("bad_entry", f"No entry is of the kind {kind!r} with the seat {seat}.")
        if kind != kinds.END and self.match and self.match.outcome():
            raise LogFault("bad_entry", "The game is decided, so only its end can follow.", found=kind)
        at, self.events = max(at, last.at), ()
        data = act(self, at, seat, data)
        if kind not in kinds.LAST and self.match and (outcome := self.match.outcome()):
            # Before the deciding entry is linked, as a decided match could no longer be voided.
            check_outcome(self.opening.kind, len(self.opening.seats), outcome)
        deadline = self._new_deadline(at, last.seq + 1)
        entry = self._chain.link(last.hash, last.seq + 1, at, kind, seat, data, deadline)
        self.entries.append(entry)
        return entry

    def house_move(self, seat: int) -> str | None:
        """What the house would play now for a seat that is away or has left."""
        if self.match is None:
            return None
        return self.match.parting_move(seat) if seat in self.left else self.match.default_move(seat)

    def is_overdue(self, seat: int) -> bool:
        """Whether the seat has been late for so many turns in a row that it goes away."""
        return len(self._late_turns.get(seat, ())) >= LATE_TURNS_UNTIL_AWAY

    def _new_deadline(self, at: int, seq: int) -> int:
        clock = self.match.clock() if self.match else None
        if clock is None or clock.id == self._turn:
            return 0
        self._turn, self.turn_seq = clock.id, seq
        self.turn_ms = max(1, round(clock.seconds * 1000) * self.opening.clock_percent // 100)
        self.deadline = at + self.turn_ms
        return self.deadline

    def _ready(self, at: int, seat: int, seed: Data) -> Data:
        self._require_present(seat)
        if self.match or seat in self.seeds:
            raise IllegalMove("ready_too_late", "The table is not waiting for you to be ready.")
        if _hash_of_seed(seed) != self.opening.seats[seat].seed_hash:
            raise IllegalMove("wrong_seed", "That is not the seed whose hash you gave when you joined.")
        self.seeds[seat] = str(seed)
        return seed

    def _start(self, at: int, seat: int, data: Data) -> Data:
        opening = self.opening
        if self.match or not (self.all_ready or opening.kind.room):
            raise LogFault("bad_entry", "The match starts twice, or before every seat is ready.")
        if not self.all_ready:
            self._require_deadline(at)
        seeds = [self.seeds.get(seat, "") for seat in range(len(opening.seats))]
        self.match = new_match(
            opening.game,
            seats=len(seeds),
            seed=match_seed(self.secret, self.table, seeds),
            options=opening.options,
            entries=[seat.entry for seat in opening.seats],
            version=opening.rules,
        )
        return ""

    def _move(self, at: int, seat: int, move: Data) -> Data:
        self._require_present(seat)
        if seat in self.away:
            raise IllegalMove("away", "The house is playing your seat. Come back to the table first.")
        played = self._step(Step(seat, str(move)))
        self._late_turns.pop(seat, None)
        return played

    def _late(self, at: int, seat: int, data: Data) -> Data:
        match = self._started()
        self._require_deadline(at)
        if seat not in match.late_seats():
            raise LogFault("not_late", f"The house moves for seat {seat}, which was not waited for.")
        self._late_turns.setdefault(seat, set()).add(self._turn)
        return self._step(Step(seat, match.default_move(seat) or TIMEOUT, by_house=True))

    def _auto(self, at: int, seat: int, data: Data) -> Data:
        move = self.house_move(seat)
        if move is None or not (seat in self.away or seat in self.left):
            raise LogFault("not_away", f"The house moves for seat {seat}, which it had no call to play.")
        return self._step(Step(seat, move, by_house=True))

    def _house(self, at: int, seat: int, data: Data) -> Data:
        match = self._started()
        self._require_deadline(at)
        if match.late_seats():
            raise LogFault("bad_entry", "The house takes a step of its own while a seat is waited for.")
        (step,) = match.expire()
        self.events = step.events
        return step.move

    def _away(self, at: int, seat: int, data: Data) -> Data:
        self._started()
        if seat in self.away or seat in self.left or not (self.opening.kind.room or self.is_overdue(seat)):
            raise LogFault("not_away", f"Seat {seat} is sent away without three late turns in a row.")
        if self.opening.kind.room:
            self._require_deadline(at)
        self.away.add(seat)
        return ""

    def _back(self, at: int, seat: int, data: Data) -> Data:
        self._require_present(seat)
        if seat not in self.away:
            raise LogFault("bad_entry", f"Seat {seat} comes back without having been away.")
        self.away.remove(seat)
        self._late_turns.pop(seat, None)
        return ""

    def _leave(self, at: int, seat: int, data: Data) -> Data:
        self._require_present(seat)
        self.away.discard(seat)
        self.left.add(seat)
        return ""

    def _end(self, at: int, seat: int, data: Data) -> Data:
        outcome = self._started().outcome()
        if outcome is None:
            raise LogFault("wrong_outcome", "The log ends before the game does.")
        return {
            "secret": self.secret.hex(),
            "winners": list(outcome.winners),
            "scores": list(outcome.scores),
            "jackpot_seats": list(outcome.jackpot_seats),
            "payout": payout_of(self.opening, outcome, self.left).model_dump(),
        }

    def _void(self, at: int, seat: int, data: Data) -> Data:
        given: dict[str, Any] = data if isinstance(data, dict) else {}
        by, why = str(given.get("by", "")), str(given.get("why", ""))
        if not (by and why):
            raise LogFault("bad_entry", "A void does not say who made it and why.")
        if by == THE_HOUSE and why in UNSTARTED:
            if self.match or self.all_ready:
                raise LogFault("bad_entry", "The match is voided as not ready, but every seat was.")
            if not self.left:
                self._require_deadline(at)
        is_banked = self.opening.kind.stake is StakeKind.BANKED
        refund = refund_of(self.opening, self.match.standing_chips() if self.match and is_banked else {})
        return {"secret": self.secret.hex(), "by": by, "why": why, "payout": refund.model_dump()}

    def _step(self, step: Step) -> str:
        _, move, _, self.events = self._started().apply(step)
        return move

    def _started(self) -> Match:
        if self.match is None:
            raise IllegalMove("not_started", "The match starts when every seat is ready.")
        return self.match

    def _require_present(self, seat: int) -> None:
        if seat in self.left:
            raise IllegalMove("left", "You have left this table.")

    def _require_deadline(self, at: int) -> None:
        if at < self.deadline:
            sentence = "The house acts on a deadline that has not passed."
            raise LogFault("early_timeout", sentence, expected=self.deadline, found=at)


def _hash_of_seed(seed: Data) -> str | None:
    try:
        raw = bytes.fromhex(str(seed))
    except ValueError:
        return None
    if raw.hex() != seed:
        return None
    return commitment_to(raw) if raw else ""


_SEATLESS = frozenset({kinds.START, kinds.HOUSE, kinds.END, kinds.VOID})
_ACTS: dict[str, Callable[[TableLog, int, int, Data], Data]] = {
    kinds.READY: TableLog._ready,
    kinds.START: TableLog._start,
    kinds.MOVE: TableLog._move,
    kinds.LATE: TableLog._late,
    kinds.AUTO: TableLog._auto,
    kinds.HOUSE: TableLog._house,
    kinds.AWAY: TableLog._away,
    kinds.BACK: TableLog._back,
    kinds.LEFT: TableLog._leave,
    kinds.END: TableLog._end,
    kinds.VOID: TableLog._void,
}
