"""Exports against their leaves, in both directions: every leaf has its records, and every record its leaf."""

from collections.abc import Iterable, Mapping

from tapete_audit.checks.matches import Logged, Replayed
from tapete_audit.checks.public_log.segments import Segments
from tapete_audit.checks.public_log.trees import Trees
from tapete_audit.checks.public_log.witnessing import Checkpoints
from tapete_audit.findings import Findings, Place
from tapete_audit.reading.exports import Export
from tapete_log.export_format import LiveMatch
from tapete_log.tournaments.tables import tournament_of
from tapete_log.transparency.leaves import SEGMENT_PARTS


class PublicLog:
    """For periods that follow one another. A period's leaves come after its matches, and before its ledger is read."""

    _export: Export

    def __init__(self, findings: Findings, checkpoints: Checkpoints) -> None:
        self._findings = findings
        self._trees = Trees(findings, checkpoints)
        self._segments = {part: Segments(findings) for part in SEGMENT_PARTS}
        self._openings: dict[str, Logged] = {}
        """By table: those whose seals have yet to come."""
        self._matches: dict[str, tuple[Place, bytes, bytes]] = {}
        """By table, each of the period's own that no seal's leaf has met yet, with its two entries."""

    def open_period(self, export: Export, before: Export | None) -> None:
        self._export = export
        self._trees.open_period(export, knows_past=before is not None or export.period == 1)

    def add_match(self, table: str, match: Replayed) -> None:
        self._matches[table] = match.place, match.opening_entry, match.seal_entry

    def add_records(self, records: Iterable[Logged]) -> None:
        for leaf, is_carried in self._trees.leaves_in(records):
            kind, table = leaf.fields["type"], leaf.fields.get("table", "")
            if kind == "segment_leaf":
                if not is_carried or leaf.fields["period"] >= self._export.period:
                    self._segments[leaf.fields["part"]].add(leaf)
            elif kind == "seal_leaf" and is_carried:
                self._openings.pop(table, None)
            elif kind == "seal_leaf":
                self._check_sealed(table, leaf)
            elif kind == "opening_leaf" and self._openings.setdefault(table, leaf) is not leaf:
                sentence = "The public log has two openings for the table."
                self._findings.add("rewritten_match", leaf.place, sentence, table=table)

    def check_matches(self, live: Mapping[str, tuple[Place, LiveMatch]]) -> None:
        """Once the period's leaves are all in."""
        matches, self._matches = self._matches, {}
        if not self._trees.finish_period():
            return
        for table, (place, _, _) in matches.items():
            self._findings.add("not_logged", place, "The match's seal has no leaf.", table=table)
        for table, (place, match) in live.items():
            if opening := self._openings.get(table):
                logged = {"opened_at": opening.fields["at"], "holds": opening.fields["holds"]}
                sentence = f"The match did not open as its leaf at {opening.place} says."
                found = match.model_dump(include=set(logged))
                self._findings.add_difference("rewritten_match", place, sentence, logged, found, table=table)
            elif match.holds or tournament_of(table):
                self._findings.add("not_logged", place, "The match's opening has no leaf.", table=table)
        for table in sorted(self._openings.keys() - live.keys()):
            place = self._openings.pop(table).place
            if table not in matches:
                sentence = "The public log has this opening, and the match is neither over nor in play."
                self._findings.add("dropped_match", place, sentence, table=table)
        for part, segments in self._segments.items():
            segments.watch(getattr(self._export, part))

    def close_period(self) -> None:
        """Once its ledger and journal have been read."""
        for segments in self._segments.values():
            segments.finish()

    def _check_sealed(self, table: str, leaf: Logged) -> None:
        opening = self._openings.pop(table, None)
        if table not in self._matches:
            sentence = "The public log has this seal, and the period has no log for it."
            self._findings.add("dropped_match", leaf.place, sentence, table=table)
            return
        place, opening_entry, seal_entry = self._matches.pop(table)
        if opening_entry and not opening:
            self._findings.add("not_logged", place, "The match's opening has no leaf.", table=table)
        for logged, entry in ((opening, opening_entry), (leaf, seal_entry)):
            if logged and logged.entry != entry:
                sentence = f"The log is not the one that its leaf at {logged.place} stands for."
                self._findings.add("rewritten_match", place, sentence, table=table)
                break
