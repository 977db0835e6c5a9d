"""A ledger or a journal against the leaves that stand for its records."""

from collections import deque
from hashlib import sha256

from tapete_audit.checks.matches import Logged
from tapete_audit.findings import Findings, Place
from tapete_audit.reading.exports import PartFile


class Segments:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._waiting: deque[Logged] = deque()
        """Some may be of the next period: the table service is cut last."""
        self._due: deque[Logged] = deque()
        self._digest = sha256()
        self._first: Place | None = None

    def add(self, leaf: Logged) -> None:
        self._waiting.append(leaf)

    def watch(self, part: PartFile) -> None:
        """The period's segments must cover its records exactly. Their digests are checked as the part is read."""
        header = part.header
        reached = header.opened_position
        while self._waiting and self._waiting[0].fields["period"] <= header.period:
            leaf = self._waiting.popleft()
            expected = {"period": header.period, "after": reached}
            found = {name: leaf.fields[name] for name in expected}
            sentence = f"The leaf does not follow on from the one before it for {part.name}."
            self._findings.add_difference("rewritten_records", leaf.place, sentence, expected, found)
            self._due.append(leaf)
            reached = leaf.fields["position"]
        if reached != header.cut_position:
            code = "not_logged" if reached < header.cut_position else "rewritten_records"
            sentence = "The records do not end where the public log's leaves for this period do."
            self._findings.add(code, part.top, sentence, expected=reached, found=header.cut_position)
        part.on_record = self._add_record

    def finish(self) -> None:
        while self._due:
            self._close()

    def _add_record(self, place: Place, position: int, form: bytes) -> None:
        while self._due and position > self._due[0].fields["position"]:
            self._close()
        if self._due:
            self._first = self._first or place
            self._digest.update(form)

    def _close(self) -> None:
        leaf = self._due.popleft()
        if (found := self._digest.hexdigest()) != leaf.fields["digest"]:
            sentence = (
                f"The records at positions {leaf.fields['after'] + 1} to {leaf.fields['position']} "
                f"are not those that their leaf at {leaf.place} stands for."
            )
            place = self._first or leaf.place
            self._findings.add(
                "rewritten_records", place, sentence, expected=leaf.fields["digest"], found=found
            )
        self._digest, self._first = sha256(), None
