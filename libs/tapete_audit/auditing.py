"""The course of an audit: each period's logs, then its journal, then its ledger, and then what is still due."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from tapete.v1.events_pb2 import MatchEnded
from tapete_audit.checks import outside_evidence
from tapete_audit.checks.carry_over import check_headers
from tapete_audit.checks.coins.dues import Dues
from tapete_audit.checks.coins.ledger import Ledger
from tapete_audit.checks.journal import Journal
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.checks.numbering import Numbering
from tapete_audit.checks.parallel_replay import checked_stretches
from tapete_audit.checks.public_log.leaves import PublicLog
from tapete_audit.checks.public_log.witnessing import Checkpoints
from tapete_audit.checks.upgrade import Upgrade
from tapete_audit.findings import Findings, UnusableInput
from tapete_audit.reading import evidence
from tapete_audit.reading.exports import Export, PartFile, keys_listed_in, open_exports, require_distinct
from tapete_audit.report import rows
from tapete_audit.report.figures import Figures
from tapete_audit.report.report import Report, counted
from tapete_log.export_format import IN_FLIGHT_MS
from tapete_log.signing import PublicKeys

Paths = Iterable[str | os.PathLike[str]]
Progress = Callable[[int, int], None]


def audit(
    paths: Paths | str | os.PathLike[str],
    keys: PublicKeys | Paths | None = None,
    *,
    seals: Paths = (),
    earlier: Paths = (),
    checkpoints: Paths = (),
    witnesses: Paths = (),
    jobs: int = 1,
    progress: Progress = lambda done, total: None,
) -> Report:
    """Check one export, or several periods in a row. Raises UnusableInput for input that cannot be judged.

    `keys` are the public keys or the files that list them; with none, the export's own are used. `seals` are
    players' seal files, and `earlier` older copies of these periods. `checkpoints` are files or folders with
    checkpoints of the public log, and `witnesses` the keys of those whose cosignatures count. With `jobs` above 1,
    large exports are replayed in spawned processes. `progress` is told the lines done and their total.
    """
    figures = Figures()
    note = figures.provenance.note
    given = keys if keys is None or isinstance(keys, PublicKeys) else evidence.read_keys(note("keys", keys))
    kept_seals = evidence.read_seals(note("seals", seals))
    kept_files = note("checkpoints", evidence.checkpoint_files(map(Path, checkpoints)))
    witnesses = list(witnesses)
    note("witnesses", filter(os.path.isfile, witnesses))
    if (cosigners := evidence.read_witnesses(witnesses)) and not kept_files:
        raise UnusableInput(
            "A witness's key is of use only with its checkpoints. Give them with --checkpoint."
        )
    exports = open_exports(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths))
    require_distinct(exports)
    copies = open_exports(map(Path, earlier))
    for copy in copies:
        outside_evidence.check_copy(copy, exports, given)

    run = _Audit(exports, given or keys_listed_in(exports), jobs, progress, figures)
    proved = run.checkpoints.take(evidence.read_checkpoints(kept_files), run.keys, cosigners)
    endings = [*outside_evidence.genuine_seals(kept_seals, run.keys, run.findings), *proved]
    met = set()
    for periods in _unbroken(exports, run.findings):
        match_index = run.check(periods)
        for kept in endings:
            if outside_evidence.check_ending(kept, match_index, periods[-1], run.findings):
                met.add(kept)
    for export in exports:
        for copy in copies:
            outside_evidence.compare_with_copy(export, copy, run.findings)
    for kind, each in ((rows.EXPORT, exports), (rows.EARLIER, copies)):
        for part in chain.from_iterable(each):
            figures.provenance.add_part(kind, part.source.path, part.header, part.digest, part.signature.key)
    run.checkpoints.finish(met_proofs={kept.place for kept in met})
    count, unmet = len(kept_seals) + len(proved), sum(kept not in met for kept in endings)
    return run.report(keys_given=given is not None, seals=count, seals_checked=count - unmet)


def _unbroken(exports: Sequence[Export], findings: Findings) -> list[list[Export]]:
    runs = [[exports[0]]]
    for export in exports[1:]:
        if export.period != (expected := runs[-1][-1].period + 1):
            sentence = "A period is missing before this one."
            findings.add(
                "missing_period", export.ledger.top, sentence, expected=expected, found=export.period
            )
            runs.append([])
        runs[-1].append(export)
    return runs


class _Audit:
    def __init__(
        self, exports: Sequence[Export], keys: PublicKeys, jobs: int, progress: Progress, figures: Figures
    ) -> None:
        self.keys, self._jobs, self._progress = keys, jobs, progress
        self.findings, self._figures = Findings(), figures
        self.checkpoints = Checkpoints(self.findings)
        self._periods: list[rows.Period] = []
        self._in_flight: Counter[str] = Counter()
        self._balances: Counter[str] = Counter()
        self._pools_reconciled = False
        self._lines_done, self._lines = 0, sum(part.bottom.line for export in exports for part in export)

    def check(self, periods: Sequence[Export]) -> MatchIndex:
        """Periods that follow one another."""
        findings, figures, first = self.findings, self._figures, periods[0]
        match_index = MatchIndex(findings, since=0 if first.period == 1 else first.tables.header.opened_at)
        upgrade = Upgrade(findings)
        journal = Journal(findings, match_index, upgrade, figures)
        ledger = Ledger(findings, match_index, journal, upgrade, figures)
        numbering = Numbering(findings, match_index, journal, ledger)
        public_log = PublicLog(findings, self.checkpoints)
        for before, export in zip([None, *periods], periods, strict=False):
            match_index.close_period()
            check_headers(export, before, findings)
            public_log.open_period(export, before)
            self._read_logs(export.tables, match_index, public_log)
            public_log.check_matches(match_index.live)
            knows_opening = before is not None or export.period == 1
            for reader, part in ((journal, export.jackpots), (ledger, export.ledger)):
                reader.read(part, knows_opening=knows_opening)
                self._advance(part)
            upgrade.check(export)
            public_log.close_period()
            # A match can be in flight twice over: to the wallet, and from there to the jackpot service.
            is_past_settled = (
                first.period == 1 or export.ledger.header.cut_at - match_index.since > 2 * IN_FLIGHT_MS
            )
            dues = Dues(export, match_index, journal, ledger, findings)
            self._in_flight = dues.check()
            numbering.check(is_past_settled=is_past_settled)
            self._pools_reconciled = is_past_settled and not findings
            if self._pools_reconciled:  # it sums up the others, and would only repeat them
                dues.check_pool_accounts()
            for part in export:
                part.check_signature(self.keys, findings)
            self._add_period(export)
        self._in_flight["live_matches"] = len(match_index.live)
        self._balances = ledger.bookkeeping.balances
        return match_index

    def _read_logs(self, part: PartFile, match_index: MatchIndex, public_log: PublicLog) -> None:
        for stretch in checked_stretches(part, self.keys, self._jobs):
            part.digest.add_canonical(stretch.canonical, stretch.records)
            for finding in stretch.findings:
                self.findings.keep(finding)
            self.findings.left_out += stretch.findings_left_out
            for place, live in stretch.live:
                match_index.add_live(part, place, live)
            for match in stretch.matches:
                result = MatchEnded.FromString(match.result)
                if match_index.add_finished(part, match, result):
                    self._figures.add_match(result, match.conduct, is_whole=match.is_whole)
                    public_log.add_match(result.table_id, match)
            public_log.add_records(stretch.logged)
            self._progress(self._lines_done + stretch.last_line, self._lines)
        match_index.check_none_dropped()
        self._advance(part)

    def _advance(self, part: PartFile) -> None:
        self._lines_done += part.bottom.line
        self._progress(self._lines_done, self._lines)

    def _add_period(self, export: Export) -> None:
        own = (
            getattr(self._figures, name) - sum(getattr(period, name) for period in self._periods)
            for name in ("matches", "moves", "transfers")
        )
        header = export.ledger.header
        self._periods.append(rows.Period(export.period, header.opened_at, header.cut_at, *own))

    def report(self, *, keys_given: bool, seals: int, seals_checked: int) -> Report:
        figures = self._figures
        in_flight = {name: self._in_flight[name] for name in _IN_FLIGHT}
        return Report(
            matches=figures.matches,
            moves=figures.moves,
            transfers=figures.transfers,
            jackpots_paid=figures.jackpots_paid,
            findings=self.findings.in_order(),
            findings_left_out=self.findings.left_out,
            keys=list(self.keys.by_id),
            keys_given=keys_given,
            seals_checked=seals_checked,
            in_flight=in_flight,
            notes=self._notes(keys_given, seals, seals_checked, in_flight),
            periods=self._periods,
            coin_flow=figures.coin_flow(self._balances),
            games=[row for _, row in sorted(figures.games.items()) if row.matches],
            pools=figures.pools,
            jackpots=figures.jackpots,
            terms=[rows.Terms(*terms, matches) for terms, matches in sorted(figures.terms.items())],
            interruptions=[
                row for game, row in sorted(figures.interruptions.items()) if row != rows.Interruptions(game)
            ],
            voids=sorted(figures.voids.values(), key=lambda row: -row.matches),
            withheld_seeds=[rows.WithheldSeeds(*each) for each in figures.withheld.most_common()],
            adjustments=figures.operator.totals(),
            pairs=figures.largest_pairs(),
            grant_terms=figures.grant_terms,
            grants=list(figures.grants.values()),
            tournaments=list(figures.tournaments.values()),
            returns=figures.returns(),
            manual_changes=figures.operator.changes(self._periods[0].opened_at),
            unusual_terms=figures.operator.unusual_terms(),
            pools_reconciled=self._pools_reconciled,
            trusted_keys=figures.provenance.keys(self.keys),
            inputs=figures.provenance.inputs,
            files=figures.provenance.files(),
            has_public_log=bool(self.checkpoints.ends),
            checkpoints_checked=self.checkpoints.compared,
            witnessed=list(self.checkpoints.witnessed.values()),
        )

    def _notes(
        self, keys_given: bool, seals: int, seals_checked: int, in_flight: dict[str, int]
    ) -> list[str]:
        due = ", ".join(counted(count, *_IN_FLIGHT[name]) for name, count in in_flight.items() if count)
        first, left_out = self._periods[0].period, self.findings.left_out
        on_trust = [row for row in self._figures.grants.values() if row.checked == "no"]
        sizes = [row for row in on_trust if row.kind != "refund"]
        unchecked = sum(row.count for row in sizes)
        refunds = sum(row.count for row in on_trust) - unchecked
        notes = (
            (
                not keys_given,
                "The keys came from the export itself, so the signatures do not show who made it. "
                "Give the operator's published keys with --key.",
            ),
            *((True, note) for note in self.checkpoints.notes()),
            (
                first > 1,
                f"What period {first} opens with is taken on trust. Add the earlier exports to check it.",
            ),
            (
                unchecked,
                f"{counted(unchecked, 'grant')} came before the ledger had terms, as in release 0.1.0. "
                "Their sizes are listed under Grants, but cannot be checked.",
            ),
            (
                len(sizes) > len({row.kind for row in sizes}),
                "Those grants are not all of one size. Ask the operator when the settings changed.",
            ),
            (refunds, f"Not checked, being for matches of earlier periods: {counted(refunds, 'refund')}."),
            (due, f"Left for the next export to show: {due}."),
            (seals_checked, f"Compared with {counted(seals_checked, 'seal')} kept by players."),
            (
                seals - seals_checked,
                f"Not checked, being of other periods: {counted(seals - seals_checked, 'seal')}.",
            ),
            (left_out, f"Left out of the list: {counted(left_out, 'finding')}."),
        )
        return [note for applies, note in notes if applies]


_IN_FLIGHT = {
    "live_matches": ("match in play", "matches in play"),
    "payments": ("match to be paid", "matches to be paid"),
    "arrivals": ("match to be counted for jackpots", "matches to be counted for jackpots"),
    "pool_payments": ("jackpot or funding to be paid", "jackpots or fundings to be paid"),
}
