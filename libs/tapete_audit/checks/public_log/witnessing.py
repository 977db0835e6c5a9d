"""The checkpoints that others kept, against the trees that the exports' leaves give."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from tapete_audit.checks.outside_evidence import KeptEnding
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import WITNESS_SKEW_MS
from tapete_audit.reading.exports import PartFile
from tapete_audit.report.report import counted, utc
from tapete_audit.report.rows import Witnessed
from tapete_log.signing import PublicKeys
from tapete_log.transparency.checkpoints import Checkpoint, VerifierKey, text_of
from tapete_log.transparency.merkle import GrowingTree
from tapete_log.transparency.proofs import Proof


class _Kept(NamedTuple):
    place: Place
    root: bytes
    cosigned_at: dict[VerifierKey, int]


class Checkpoints:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._waiting: defaultdict[str, dict[int, list[_Kept]]] = defaultdict(dict)
        """By origin and size: those that no tree has reached."""
        self._agreed = self.compared = 0
        self._forked: set[str] = set()
        self.ends: dict[str, tuple[int, PartFile]] = {}
        """By origin: its size at the last cut that it reached."""
        self._restores: dict[str, tuple[int, str, int]] = {}
        """By the origin that each ended: its size then, the next origin, and the time."""
        self._spans: list[tuple[int, int]] = []
        """The times that the periods cover without a break."""
        self._unlogged = 0
        self._witnesses: Sequence[VerifierKey] = ()
        self.witnessed: dict[tuple[VerifierKey, str], Witnessed] = {}
        self.witnessed_at = 0
        """The latest cosignature on the tree so far."""

    def take(
        self,
        given: Iterable[tuple[Place, Checkpoint | Proof]],
        keys: PublicKeys,
        witnesses: Sequence[VerifierKey],
    ) -> list[KeptEnding]:
        """Gives what the proofs among them prove, which counts even if no export has their checkpoints' leaves."""
        proved, self._witnesses = [], witnesses
        for place, each in given:
            checkpoint = each.checkpoint if isinstance(each, Proof) else each
            if not checkpoint.is_signed_by(keys):
                sentence = (
                    "The checkpoint is not signed by any of the keys: it is not genuine, or they are not."
                )
                self._findings.add("bad_checkpoint", place, sentence, expected=[*keys.by_id])
                continue
            times = {key: 1000 * found[0] for key in witnesses if (found := checkpoint.cosignature_by(key))}
            by_size = self._waiting[checkpoint.origin]
            by_size.setdefault(checkpoint.size, []).append(_Kept(place, checkpoint.root, times))
            if isinstance(each, Proof) and each.leads_to_root:
                proved.append(KeptEnding(place, each.leaf["table"], each.leaf["at"], each.leaf["hash"]))
            elif isinstance(each, Proof):
                sentence = "The proof does not lead from its match to its checkpoint."
                self._findings.add("bad_checkpoint", place, sentence, table=each.leaf["table"])
        return proved

    def compare(self, origin: str, tree: GrowingTree, place: Place) -> None:
        """`place` has the tree's last leaf."""
        for kept in self._waiting[origin].pop(tree.size, ()):
            self.compared += 1
            if kept.root == tree.root:
                self._agree(origin, tree.size, kept)
            else:
                sentence = f"The leaves up to here are not those that the operator signed in {kept.place}."
                self._report_fork(origin, place, sentence, kept.root, tree.root)

    def note_cut(self, origin: str, size: int, tables: PartFile) -> None:
        self.ends[origin] = size, tables
        opened_at = tables.header.opened_at
        if self._spans and self._spans[-1][1] == opened_at:
            opened_at = self._spans.pop()[0]
        self._spans.append((opened_at, tables.header.cut_at))

    def note_restore(self, origin: str, size: int, new_origin: str, at: int) -> None:
        self._restores[origin] = size, new_origin, at

    def note_unlogged(self) -> None:
        self._unlogged += 1

    def finish(self, met_proofs: Container[Place]) -> None:
        """Judge those that no tree has reached. A proof whose match was met has been of use even so."""
        left = [
            (origin, size, kept)
            for origin, by_size in self._waiting.items()
            for size in sorted(by_size)
            for kept in by_size[size]
        ]
        for origin, size, kept in left:
            if kept.root != (first := self._waiting[origin][size][0]).root:
                sentence = f"The operator signed another root for these {size:,} leaves in {first.place}."
                self._report_fork(origin, kept.place, sentence, first.root, kept.root)
        lost = {
            origin: (size, kept, loss)
            for origin, size, kept in left
            if (loss := self._loss(origin, size, kept))
        }
        for size, kept, (held, sentence) in lost.values():
            self._findings.add("lost_leaves", kept.place, sentence, expected=size, found=held)
        unused = [kept.place for _, _, kept in left if kept.place not in met_proofs]
        if unused and not (self.compared or lost or self._forked):
            sentence = (
                "No checkpoint is of the leaves that these exports hold. Either they are not of this history, "
                "or the checkpoints are all from before or after their periods."
            )
            self._findings.add("no_checkpoint", unused[-1], sentence)

    def notes(self) -> list[str]:
        notes = [
            f"The server was restored from a backup at {utc(at)} UTC. The public log {origin} ends with "
            f"{counted(size, 'leaf', 'leaves')}, and {new_origin} is its new origin."
            for origin, (size, new_origin, at) in self._restores.items()
        ]
        if self._unlogged:
            held = "Its first leaf vouches for them." if self.ends else "A rewritten history would not show."
            notes.append(f"The public log is not in {counted(self._unlogged, 'period')}. {held}")
        notes += [
            f"{row.witness} witnessed {row.origin} from {utc(row.first_at)} to {utc(row.last_at)} UTC, "
            f"when it had {counted(row.leaves, 'leaf', 'leaves')}. Later ones rest on the operator's word."
            for row in self.witnessed.values()
        ]
        notes += [
            f"{key.name} vouches for nothing here: its key signed no checkpoint that the exports agree with."
            for key in self._witnesses
            if all(key != signer for signer, _ in self.witnessed)
        ]
        if self.ends and not self._witnesses:
            notes.append("No witness vouches for this history. Give one's --checkpoint and --witness.")
        if self._agreed:
            notes.append(f"The public log agrees with {counted(self._agreed, 'checkpoint')}.")
        if left := sum(len(kept) for by_size in self._waiting.values() for kept in by_size.values()):
            notes.append(
                f"Not compared, being of leaves that these periods lack: {counted(left, 'checkpoint')}."
            )
        return notes

    def _report_fork(self, origin: str, place: Place, sentence: str, expected: bytes, found: bytes) -> None:
        """Only an origin's first difference is told, as the rest follow from it."""
        if origin not in self._forked:
            self._forked.add(origin)
            self._findings.add(
                "forked_log", place, sentence, expected=text_of(expected), found=text_of(found)
            )

    def _agree(self, origin: str, size: int, kept: _Kept) -> None:
        self._agreed += 1
        for key, at in kept.cosigned_at.items():
            row = self.witnessed.setdefault(
                (key, origin), Witnessed(key.name, str(key), origin, at, at, size)
            )
            row.first_at, row.last_at, row.leaves = min(row.first_at, at), max(row.last_at, at), size
            self.witnessed_at = max(self.witnessed_at, at)

    def _loss(self, origin: str, size: int, kept: _Kept) -> tuple[int, str] | None:
        """If the exports should have had this checkpoint's leaves: how many they do have, and what to say."""
        at = min(kept.cosigned_at.values(), default=None)
        if origin in self._restores:
            held = self._restores[origin][0]
            return (
                (held, f"The restore lost {counted(size - held, 'leaf', 'leaves')}.") if size > held else None
            )
        if at is None:
            return None
        if origin in self.ends:
            held, tables = self.ends[origin]
            is_lost = size > held and at + WITNESS_SKEW_MS < tables.header.cut_at
            return (
                (held, f"A witness saw more leaves before the cut than {tables.name} has.")
                if is_lost
                else None
            )
        if any(
            opened_at + WITNESS_SKEW_MS < at < cut_at - WITNESS_SKEW_MS for opened_at, cut_at in self._spans
        ):
            return 0, f"A witness saw the origin {origin} in these periods, and they have nothing of it."
        return None
