"""The matches that a period's ledger and journal may refer to."""

from collections.abc import Iterator
from dataclasses import dataclass

from tapete.v1.events_pb2 import END_KIND_ABORTED, MatchEnded
from tapete_audit.checks.matches import Replayed
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import CLOCK_SKEW_MS, STUCK_MATCH_MS
from tapete_audit.reading.exports import PartFile
from tapete_log.export_format import LiveMatch
from tapete_log.rulings import beat_the_bots
from tapete_log.tournaments.tables import tournament_of


@dataclass(slots=True)
class Finished:
    place: Place
    packed: bytes
    is_whole: bool
    is_audited: bool
    """It ended in one of the periods under audit, so all that came of it must be in them."""
    settled_at: int | None = None
    has_arrived: bool = False

    @property
    def result(self) -> MatchEnded:
        return MatchEnded.FromString(self.packed)


class MatchIndex:
    def __init__(self, findings: Findings, since: int) -> None:
        """`since` is when the first period under audit opened."""
        self._findings = findings
        self.since = since
        self.finished: dict[str, Finished] = {}
        """The staked matches of this period, those that it carries, and those of earlier ones still in flight."""
        self.last_hashes: dict[str, tuple[Place, str]] = {}
        """Of every finished match that the audit has met."""
        self.live: dict[str, tuple[Place, LiveMatch]] = {}
        self.backed: dict[str, str] = {}
        """By hold: the table that it was staked at."""
        self.bots_beaten: dict[str, tuple[str, int]] = {}
        """By table: who can have a reward for it, and when it ended."""
        self.of_tournaments: dict[str, Replayed] = {}
        """By table."""
        self._carried_in: set[str] = set()
        """The matches that ended before the first period under audit."""
        self._were_live: dict[str, tuple[Place, LiveMatch]] = {}

    def add_live(self, part: PartFile, place: Place, live: LiveMatch) -> None:
        if live.table in self.live or live.table in self.last_hashes:
            self._findings.add(
                "duplicate_match", place, "The table is in the export twice.", table=live.table
            )
            return
        self.live[live.table] = place, live
        self._check_as_it_was_live(place, live)
        self._back(place, live.table, live.holds)
        part.check_time(live.opened_at, place, self._findings)
        if part.header.cut_at - live.opened_at > STUCK_MATCH_MS:
            sentence = "The match has been in play for over a day, so its log has not been shown."
            self._findings.add("stuck_match", place, sentence, table=live.table)

    def add_finished(self, part: PartFile, match: Replayed, result: MatchEnded) -> bool:
        """Tells whether the match counts as this period's."""
        table, place = result.table_id, match.place
        if table in self.last_hashes or table in self.live:
            self._check_repeat(match, table)
            return False
        self.last_hashes[table] = place, match.last_hash
        is_own = not match.carried
        if match.carried and (not self.since or result.ended_ms > self.since + CLOCK_SKEW_MS):
            sentence = "The match is given as an earlier period's, but no earlier period has it."
            self._findings.add("wrong_carry", place, sentence, table=table)
            is_own = True
        if not is_own:
            self._carried_in.add(table)
        part.check_time(result.ended_ms, place, self._findings)
        holds = [seat.hold_id for seat in result.seats if seat.hold_id]
        if match.is_whole:
            now = LiveMatch(table=table, opened_at=result.opened_ms, holds=holds)
            self._check_as_it_was_live(place, now)
        if tournament_of(table):
            self.of_tournaments[table] = match
        elif winner := beat_the_bots(result):
            self.bots_beaten[table] = winner, result.ended_ms
        if result.stake or not match.is_whole:
            self.finished[table] = Finished(place, match.result, match.is_whole, is_own)
        if result.stake and match.is_whole and result.kind != END_KIND_ABORTED:
            self._back(place, table, holds)
        return is_own

    def check_none_dropped(self) -> None:
        for table, (place, _) in self._were_live.items():
            if table not in self.live and table not in self.last_hashes:
                sentence = "The match was in play at this cut, and the next period does not have it."
                self._findings.add("dropped_match", place, sentence, table=table)

    def is_within_audit(self, table: str) -> bool:
        """Whether a payment of this match, if there has been one, must be in the periods under audit."""
        is_met = table in self.last_hashes or table in self.live
        return not self.since or (is_met and table not in self._carried_in)

    def results(self) -> Iterator[tuple[Finished, MatchEnded]]:
        return ((match, match.result) for match in self.finished.values())

    def close_period(self) -> None:
        """Keeps only what is in flight."""
        self.finished = {
            table: match
            for table, match in self.finished.items()
            if match.settled_at is None or not match.has_arrived
        }
        self.backed = {hold: table for hold, table in self.backed.items() if table in self.finished}
        self._were_live, self.live = self.live, {}

    def _check_repeat(self, match: Replayed, table: str) -> None:
        first, last_hash = self.last_hashes.get(table, (match.place, ""))
        if not match.carried or first.file == match.place.file:
            self._findings.add(
                "duplicate_match", match.place, "The table has been logged before.", table=table
            )
        elif last_hash != match.last_hash:
            sentence = f"The log is not the one at {first}."
            self._findings.add(
                "rewritten_match",
                match.place,
                sentence,
                table=table,
                expected=last_hash,
                found=match.last_hash,
            )
        elif table not in self.finished and MatchEnded.FromString(match.result).stake:
            done = Finished(match.place, match.result, match.is_whole, True, settled_at=0, has_arrived=True)
            self.finished[table] = done

    def _check_as_it_was_live(self, place: Place, now: LiveMatch) -> None:
        if now.table in self._were_live:
            before, was = self._were_live[now.table]
            sentence = f"The match did not open as {before} says."
            ours, theirs = ({"opened_at": each.opened_at, "holds": sorted(each.holds)} for each in (was, now))
            self._findings.add_difference("rewritten_match", place, sentence, ours, theirs, table=now.table)

    def _back(self, place: Place, table: str, holds: list[str]) -> None:
        for hold in holds:
            if (other := self.backed.setdefault(hold, table)) != table:
                sentence = f"The hold {hold} is staked at the table {other} too."
                self._findings.add("hold_reused", place, sentence, table=table)
