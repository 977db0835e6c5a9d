"""Replaying `jackpots.jsonl`: every contribution, streak and award, worked out again from the logs."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter

from tapete.v1.events_pb2 import MatchEnded
from tapete_audit.checks.carry_over import R, carried_in, check_marked
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.checks.upgrade import Upgrade
from tapete_audit.findings import Findings, Place
from tapete_audit.reading.exports import PartFile, Placed
from tapete_audit.report.figures import Figures
from tapete_log.jackpots.arrivals import Arrival, Rulings, arrive
from tapete_log.jackpots.pools import Pool, PoolEntry
from tapete_log.jackpots.streaks import Streaks, Tally, Waiting, waiting_of
from tapete_log.record import Record
from tapete_log.rulings import FIRST_RULINGS, RULINGS

_KINDS: Mapping[str, type[Record]] = {
    "pool": Pool,
    "tally": Tally,
    "waiting": Waiting,
    "arrival": Arrival,
    "pool_entry": PoolEntry,
    "rulings": Rulings,
}
_AS_STORED = {"position", "at"}


@dataclass
class Payable:
    """A journal entry that moves coins."""

    place: Place
    entry: PoolEntry
    is_audited: bool
    """If not, it is from before the first period under audit, and may have been paid there."""
    is_paid: bool = False


class Journal:
    def __init__(
        self, findings: Findings, match_index: MatchIndex, upgrade: Upgrade, figures: Figures
    ) -> None:
        self._findings, self._match_index, self._figures = findings, match_index, figures
        self.pools: dict[str, Pool] = {}
        self.streaks = Streaks()
        self.payable: dict[str, Payable] = {}
        """By the key of its transfer."""
        self.arrivals: list[tuple[Place, Arrival]] = []
        """This period's."""
        self._mark: Rulings | None = None
        self._upgrade = upgrade
        self._latest_at = 0
        """The latest time that the journal, or a match in it, has shown so far."""
        self._due: deque[tuple[Place, PoolEntry]] = deque()
        self._first_position = -1
        """Entries up to this are from before the audit's first period."""

    def read(self, part: PartFile, *, knows_opening: bool) -> None:
        carried, own = part.records(_KINDS, self._findings)
        if not knows_opening:
            self._first_position = part.header.opened_position
        self._open(part, carried, knows_opening)
        self.arrivals = []
        self._latest_at = max(self._latest_at, part.header.opened_at)
        for place, record in own:
            self._latest_at = max(self._latest_at, record.at)
            if isinstance(record, Arrival):
                self._report_due()
                self._arrive(place, record)
            elif isinstance(record, Rulings):
                if self._mark:
                    self._findings.add("bad_record", place, "The journal has marked these rulings before.")
                self._mark = self._mark or record
            else:
                self._enter(place, record)
        self._report_due()
        if self._mark:
            self._upgrade.was_finished_by(self._mark.at)
        check_marked(part, self._findings, is_marked=self._mark is not None)

    @property
    def _rulings(self) -> int:
        return self._mark.version if self._mark else FIRST_RULINGS

    def _open(self, part: PartFile, carried: list[Placed], knows_opening: bool) -> None:
        def opening(kind: type[R], key: str, ours: Mapping[str, R]) -> dict[str, R]:
            return carried_in(
                part, carried, kind, attrgetter(key), ours if knows_opening else None, self._findings
            )

        carried = [each for each in carried if not (isinstance(each[1], Tally) and _is_blank(each[1]))]
        tallies = {player: tally for player, tally in self.streaks.tallies.items() if not _is_blank(tally)}
        self.pools = opening(Pool, "pool", self.pools)
        self._mark = opening(Rulings, "type", {"rulings": self._mark} if self._mark else {}).get("rulings")
        self.streaks = Streaks(
            opening(Tally, "player", tallies).values(),
            opening(Waiting, "table", self.streaks.waiting).values(),
        )
        for place, record in carried:
            if isinstance(record, PoolEntry):
                self._carry(place, record)
            elif isinstance(record, Arrival):
                self._findings.add(
                    "wrong_position", place, "The arrival is not of this period.", table=record.table
                )
        for match, result in self._match_index.results():
            if not match.is_audited and result.seats:
                match.has_arrived = self.streaks.has_heard_of(
                    result.seats[0].player_id, result.seats[0].match_number
                )

    def _carry(self, place: Place, entry: PoolEntry) -> None:
        key, pool = transfer_key(entry), self.pools.get(entry.pool)
        if key in self.payable:
            sentence = f"The entry is not the one at {self.payable[key].place}."
            self._findings.add_difference(
                "wrong_carry", place, sentence, self.payable[key].entry.model_dump(), entry.model_dump()
            )
        elif pool is None or entry.seq > pool.seq or entry.position > self._first_position:
            self._findings.add("wrong_carry", place, "The entry is carried in, but no earlier period has it.")
        else:
            self.payable[key] = Payable(place, entry, is_audited=False)

    def _arrive(self, place: Place, arrival: Arrival) -> None:
        table, match = arrival.table, self._match_index.finished.get(arrival.table)
        if match is None:
            self._findings.add(
                "no_such_match", place, "No staked, finished match has this table.", table=table
            )
            return
        if match.has_arrived:
            self._findings.add("counted_twice", place, "The match has been counted before.", table=table)
            return
        match.has_arrived = True
        self.arrivals.append((place, arrival))
        self._due.extend((place, entry) for entry in self._entries_for(place, match.result))

    def _entries_for(self, place: Place, result: MatchEnded) -> list[PoolEntry]:
        self._latest_at = max(self._latest_at, result.ended_ms)
        if not self._mark and waiting_of(result, FIRST_RULINGS) != waiting_of(result, RULINGS):
            what = "The match is counted with no regard to dodging or its seat count"
            self._upgrade.add_old_ruling(what, self._latest_at, place)
        try:
            return arrive(result, self.pools, self.streaks, self._rulings)
        except (ValueError, KeyError) as error:  # a KeyError is a carried-in result whose pool is not there
            self._findings.add(
                "bad_arrival", place, f"The match cannot be counted: {error}", table=result.table_id
            )
            return []

    def _enter(self, place: Place, found: PoolEntry) -> None:
        expected = self._expected(place, found)
        if expected:
            ours, theirs = (entry.model_dump(exclude=_AS_STORED) for entry in (expected, found))
            sentence = f"The {found.kind} is not what the logs and the pool's journal give."
            self._findings.add_difference(
                "wrong_pool_entry", place, sentence, ours, theirs, table=found.table
            )
        if expected is None or ours != theirs:
            self._go_on_from(found)
        if found.moves_coins:
            self.payable[transfer_key(found)] = Payable(place, found, is_audited=True)
        self._figures.add_pool_entry(found)

    def _expected(self, place: Place, found: PoolEntry) -> PoolEntry | None:
        if found.kind == "terms":
            pool = self.pools.setdefault(found.pool, Pool(pool=found.pool))
            if not self._mark and found.amount < pool.amount:
                self._upgrade.add_old_ruling("The pool falls without being won", self._latest_at, place)
            try:
                return pool.set_terms(found.start, found.ceiling, found.by, found.why, self._rulings)
            except ValueError as error:
                self._findings.add("wrong_pool_entry", place, str(error))
                return None
        if self._due and self._due[0][1].kind == found.kind:
            return self._due.popleft()[1]
        match = self._match_index.finished.get(found.table)
        if match is None or match.is_whole:
            code, sentence = (
                ("unearned_jackpot", "No streak, and no full card within the call, earns this jackpot.")
                if found.kind == "award"
                else ("wrong_pool_entry", "No match that has just arrived makes this contribution.")
            )
            self._findings.add(
                code, place, sentence, table=found.table, found=found.prizes or found.contributed
            )
        return None

    def _go_on_from(self, entry: PoolEntry) -> None:
        """After a finding the pool is taken as the journal has it, or every later entry would be one too."""
        self.pools[entry.pool] = Pool(**entry.model_dump(include=set(Pool.model_fields) - {"type"}))

    def _report_due(self) -> None:
        while self._due:
            place, entry = self._due.popleft()
            sentence = f"The journal lacks the {entry.kind} that this arrival causes."
            expected = entry.prizes or entry.contributed
            self._findings.add("missing_pool_entry", place, sentence, table=entry.table, expected=expected)


def transfer_key(entry: PoolEntry) -> str:
    return f"pool:{entry.pool}:{entry.seq}"


def _is_blank(tally: Tally) -> bool:
    return not (tally.counted or tally.streaks)
