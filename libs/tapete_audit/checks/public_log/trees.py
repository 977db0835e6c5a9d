"""Growing the public log's trees again from the exports' leaves. Each period must go on where the last one ended."""

from collections.abc import Iterable, Iterator
from typing import Any

from tapete_audit.checks.matches import Logged
from tapete_audit.checks.public_log.witnessing import Checkpoints
from tapete_audit.findings import Findings, Place
from tapete_audit.reading.exports import Export
from tapete_log.export_format import IN_FLIGHT_MS, PARTS
from tapete_log.transparency.merkle import GrowingTree, leaf_hash

_FIRST_LEAVES = ("start_leaf", "restore_leaf")


class Trees:
    """A period's own leaves come after the leaf of the cut before it, and end with its own cut's."""

    _export: Export

    def __init__(self, findings: Findings, checkpoints: Checkpoints) -> None:
        self._findings, self._checkpoints = findings, checkpoints
        self._origin = ""
        self._tree: GrowingTree | None = None
        self._knows_past = self._has_begun = self._is_cut = False
        self._last_period: dict[str, Any] = {}
        self._last_tree: dict[str, Any] = {}
        """Where the period before ended, and where this period's tree before this one did."""

    def open_period(self, export: Export, *, knows_past: bool) -> None:
        self._export, self._knows_past, self._has_begun, self._is_cut = export, knows_past, False, False
        self._last_period, self._last_tree, self._tree = self._end() or self._last_period, {}, None

    def leaves_in(self, records: Iterable[Logged]) -> Iterator[tuple[Logged, bool]]:
        """Each with whether it is carried in. Those are left out if their own period has been read."""
        for record in records:
            if record.fields["type"] == "tree":
                self._open_tree(record)
            elif self._tree is None or self._is_cut:
                self._findings.add(
                    "bad_record", record.place, "This leaf is before any tree, or after the cut."
                )
            else:
                is_carried = not self._has_begun
                self._add(self._tree, record)
                if not (is_carried and self._knows_past):
                    yield record, is_carried

    def finish_period(self) -> bool:
        """Tells whether the period has the log."""
        tables = self._export.tables
        if self._tree is None:
            if self._last_period:
                sentence = "An earlier period has the public log, and this one has none."
                self._findings.add("forked_log", tables.top, sentence)
            self._checkpoints.note_unlogged()
            return False
        if not self._is_cut:
            sentence = "The leaves do not run from the cut of the period before to that of this one."
            self._findings.add("forked_log", tables.bottom, sentence)
        self._checkpoints.note_cut(self._origin, self._tree.size, tables)
        return True

    def _open_tree(self, record: Logged) -> None:
        fields = record.fields
        try:
            tree = GrowingTree(fields["size"], map(bytes.fromhex, fields["edge"]))
        except ValueError as error:
            self._findings.add("bad_record", record.place, str(error))
            return
        if self._is_cut or (self._tree and tree.size):
            sentence = "A new origin must be shown from its first leaf, and before the cut."
            self._findings.add("forked_log", record.place, sentence)
        self._last_tree, self._origin, self._tree = self._end(), fields["origin"], tree
        self._checkpoints.compare(self._origin, tree, record.place)

    def _add(self, tree: GrowingTree, leaf: Logged) -> None:
        kind, period = leaf.fields["type"], self._export.period
        if (kind in _FIRST_LEAVES) != (tree.size == 0) or (kind == "start_leaf" and self._last_tree):
            sentence = "Each tree's first leaf, and no other, must say what came before it."
            self._findings.add("forked_log", leaf.place, sentence)
        elif kind == "start_leaf" and leaf.fields["period"] == period - 1:
            self._begin(leaf.place, {})
            self._check_start(leaf)
        elif kind == "restore_leaf":
            self._check_restore(leaf)
        elif self._has_begun and "table" in leaf.fields:
            self._check_in_time(leaf)
        tree.add(leaf_hash(leaf.entry))
        self._checkpoints.compare(self._origin, tree, leaf.place)
        if kind == "cut_leaf" and self._has_begun:
            self._is_cut = True
            sentence = "The cut is not this period's."
            self._findings.add_difference(
                "forked_log", leaf.place, sentence, {"period": period}, {"period": leaf.fields["period"]}
            )
        elif kind == "cut_leaf" and leaf.fields["period"] == period - 1:
            self._begin(leaf.place, self._end())

    def _begin(self, place: Place, so_far: dict[str, Any]) -> None:
        self._has_begun = True
        if self._knows_past:
            sentence = "The public log does not go on from where the period before left it."
            self._findings.add_difference("forked_log", place, sentence, self._last_period, so_far)

    def _check_start(self, leaf: Logged) -> None:
        logged = leaf.fields["digests"]
        parts = zip(PARTS, self._export, strict=True)
        found: dict[str, str] = {name: part.header.previous for name, part in parts if name in logged}
        sentence = "The periods before the public log are not those that its first leaf commits to."
        self._findings.add_difference("rewritten_period", leaf.place, sentence, logged, found)

    def _check_restore(self, leaf: Logged) -> None:
        before = {name: leaf.fields[name] for name in ("origin", "size", "root")}
        if self._last_tree or self._has_begun:
            sentence = "The new origin does not commit to the last one as the export has it."
            self._findings.add_difference("forked_log", leaf.place, sentence, before, self._last_tree)
        self._checkpoints.note_restore(before["origin"], before["size"], self._origin, leaf.fields["at"])

    def _check_in_time(self, leaf: Logged) -> None:
        """The server logs all its matches before it asks a witness to cosign."""
        witnessed_at, at = self._checkpoints.witnessed_at, leaf.fields["at"]
        if at < witnessed_at - IN_FLIGHT_MS:
            sentence = "The match is dated long before a witness saw the public log without it."
            table = leaf.fields["table"]
            self._findings.add(
                "backdated", leaf.place, sentence, table=table, expected=witnessed_at, found=at
            )

    def _end(self) -> dict[str, Any]:
        tree = self._tree
        return {"origin": self._origin, "size": tree.size, "root": tree.root.hex()} if tree else {}
