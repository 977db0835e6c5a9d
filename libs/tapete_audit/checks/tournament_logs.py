"""Holding tournaments to their tables' logs, both ways: each pairing and result has its log, and each log its steps."""

from collections.abc import Container, Mapping

from tapete.v1.events_pb2 import MatchEnded
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_log.export_format import IN_FLIGHT_MS
from tapete_log.tournaments import steps
from tapete_log.tournaments.tables import result_of, table_terms, tournament_of
from tapete_log.tournaments.tournament import Tournament


class TournamentLogs:
    def __init__(self, findings: Findings, match_index: MatchIndex, broken: Container[str]) -> None:
        """`broken` has the tournaments whose steps could not be followed."""
        self._findings, self._match_index, self._broken = findings, match_index, broken
        self._pairings: dict[str, tuple[Place, steps.Paired]] = {}
        """By table: those that have no result."""
        self._judged: set[str] = set()

    def take(self, place: Place, tournament: Tournament, step: steps.Step, *, is_carried: bool) -> None:
        """A step that has been applied. A result from before the audit's first period is taken on trust."""
        if isinstance(step, steps.Paired):
            self._pairings[step.table] = place, step
        elif isinstance(step, steps.Played):
            _, pairing = self._pairings.pop(step.table)
            self._judged.add(step.table)
            if not is_carried:
                self._check_result(place, tournament, pairing, step)

    def close(self, cut_at: int, tournaments: Mapping[str, Tournament]) -> None:
        """What is younger than `IN_FLIGHT_MS` at the ledger's cut may yet come."""
        index, overdue = self._match_index, cut_at - IN_FLIGHT_MS
        for table, (place, pairing) in self._pairings.items():
            is_shown = table in index.live or table in index.last_hashes
            if not is_shown and index.since + CLOCK_SKEW_MS < pairing.at < overdue:
                sentence = (
                    "The tournament seated this table, and the export has no such match, live or finished."
                )
                self._findings.add("missing_match", place, sentence, table=table)
        for table, match in index.of_tournaments.items():
            name = tournament_of(table)
            if table in self._judged or name in self._broken or not match.is_whole:
                continue
            result = MatchEnded.FromString(match.result)
            if table in self._pairings:
                if result.ended_ms < overdue and not tournaments[name].end:
                    sentence = "The match has ended, and its tournament never took the result."
                    self._findings.add("never_counted", match.place, sentence, table=table)
            elif result.opened_ms < overdue and (name in tournaments or self._would_show(result.opened_ms)):
                sentence = "The table has a tournament's id, but no tournament seated it."
                self._findings.add("wrong_pairing", match.place, sentence, table=table)

    def _would_show(self, opened_at: int) -> bool:
        """Whether the pairing of a table that opened then must be in the periods under audit."""
        return not self._match_index.since or opened_at > self._match_index.since + IN_FLIGHT_MS

    def _check_result(
        self, place: Place, tournament: Tournament, pairing: steps.Paired, step: steps.Played
    ) -> None:
        table, match = step.table, self._match_index.of_tournaments.get(step.table)
        if match is None:
            sentence = "The tournament takes a result from a match that has no finished log."
            self._findings.add("missing_match", place, sentence, table=table)
            return
        if not match.is_whole:
            return
        ended = MatchEnded.FromString(match.result)
        planned = table_terms(tournament.terms) | {"stake": 0, "private": False}
        self._findings.add_difference(
            "wrong_pairing",
            match.place,
            f"The table is not the one that the tournament {tournament.id} seated.",
            {"players": pairing.players, **planned},
            {"players": [seat.player_id for seat in ended.seats], **(match.terms or planned)},
            table=table,
        )
        sentence = f"The result is not what the log at {match.place} gives."
        ours, theirs = result_of(ended).model_dump(), step.result.model_dump()
        self._findings.add_difference("wrong_result", place, sentence, ours, theirs, table=table)
        if ended.opened_ms + CLOCK_SKEW_MS < pairing.at or step.at + CLOCK_SKEW_MS < ended.ended_ms:
            sentence = "The match was not played between its pairing and its result."
            self._findings.add("wrong_time", place, sentence, table=table)
