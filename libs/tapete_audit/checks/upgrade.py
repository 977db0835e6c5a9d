"""Holding ledger and journal to one upgrade, so that neither can keep to 0.1.0's rulings by moving its own mark."""

from tapete_audit.findings import Findings, Place
from tapete_audit.reading.exports import Export
from tapete_log.export_format import FIRST_FORMAT, IN_FLIGHT_MS


class Upgrade:
    """One command finishes every service's upgrade, so whatever shows that one was finished dates them all."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._finished_by: int | None = None
        self._latest_old: dict[str, tuple[int, Place]] = {}
        """By what was done the old way: the last time that it was."""

    def was_finished_by(self, at: int) -> None:
        self._finished_by = at if self._finished_by is None else min(at, self._finished_by)

    def add_old_ruling(self, what: str, at: int, place: Place) -> None:
        """For a record that the new rulings would have changed or checked. `what` begins the finding's sentence."""
        self._latest_old[what] = max((at, place), self._latest_old.get(what, (at, place)))

    def check(self, export: Export) -> None:
        """Once the period has been read."""
        for part in export:
            if part.header.format > FIRST_FORMAT:
                self.was_finished_by(part.header.cut_at)
        for what, (at, place) in self._latest_old.items():
            if self._finished_by is not None and at > self._finished_by + IN_FLIGHT_MS:
                sentence = f"{what}, as in 0.1.0, though the export shows that the upgrade was finished."
                self._findings.add("wrong_rulings", place, sentence, expected=self._finished_by, found=at)
