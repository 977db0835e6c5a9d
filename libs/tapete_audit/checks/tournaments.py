"""Replaying each tournament's steps, and holding the ledger to the transfers that they call for."""

from collections import Counter

from tapete_audit.checks.carry_over import carried_in
from tapete_audit.checks.coins.bookkeeping import Bookkeeping
from tapete_audit.checks.match_index import MatchIndex
from tapete_audit.checks.tournament_logs import TournamentLogs
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import CLOCK_SKEW_MS, STUCK_MATCH_MS
from tapete_audit.reading.exports import PartFile, Placed
from tapete_audit.report.figures import Figures
from tapete_log.accounts import TOURNAMENT_PREFIX, of_tournament
from tapete_log.export_format import TournamentStep, Transfer
from tapete_log.faults import LogFault
from tapete_log.tournaments import steps
from tapete_log.tournaments.payments import Payment, payment_for
from tapete_log.tournaments.tournament import Tournament


class Tournaments:
    """After a step that the rules refuse, the rest of its tournament goes unchecked: it would all be findings."""

    def __init__(
        self, findings: Findings, match_index: MatchIndex, bookkeeping: Bookkeeping, figures: Figures
    ) -> None:
        self._findings, self._bookkeeping, self._figures = findings, bookkeeping, figures
        self._match_index = match_index
        self._broken: set[str] = set()
        self._logs = TournamentLogs(findings, match_index, self._broken)
        self._known: dict[str, Tournament] = {}
        self._unfinished: dict[str, list[tuple[Place, TournamentStep]]] = {}
        """The steps that the next period must carry in, by tournament."""
        self._due: dict[str, tuple[Place, int, Payment]] = {}
        """By key: where the step is, its position, and the transfer that it calls for."""
        self.entered: Counter[str] = Counter()
        """Each player's coins in tournaments that are not over."""

    def open(self, part: PartFile, carried: list[Placed], *, knows_opening: bool) -> None:
        ours = {_name(step): step for own in self._unfinished.values() for _, step in own}
        carried_in(part, carried, TournamentStep, _name, ours if knows_opening else None, self._findings)
        if not knows_opening:
            for place, record in carried:
                if isinstance(record, TournamentStep):
                    part.check_time(record.at, place, self._findings)
                    self.take(place, record, is_carried=True)
            self._check_accounts(part.top)

    def take(self, place: Place, record: TournamentStep, *, is_carried: bool = False) -> None:
        name, step = record.tournament, record.step
        self._unfinished.setdefault(name, []).append((place, record))
        if isinstance(step, steps.Finished | steps.CalledOff):
            del self._unfinished[name]
        if name in self._broken:
            return
        try:
            tournament = self._apply(record)
        except LogFault as fault:
            sentence = f"Tournament {name}, step {record.seq}: {fault.sentence}"
            table = getattr(step, "table", "")
            self._findings.add(
                fault.code, place, sentence, table=table, expected=fault.expected, found=fault.found
            )
            self._broken.add(name)
            return
        self._logs.take(place, tournament, step, is_carried=is_carried)
        self._figures.add_tournament_step(tournament, step)
        entries = _entries_moved(tournament, step)
        (self.entered.update if isinstance(step, steps.Entered) else self.entered.subtract)(entries)
        if not is_carried and (payment := payment_for(name, record.seq, step, entries)):
            if payment.key in self._due:
                self._findings.add(
                    "hold_reused", place, "One hold pays for two entries.", transfer=payment.key
                )
            self._due[payment.key] = place, record.position, payment
            if isinstance(step, steps.Entered):
                self._check_hold(place, step, tournament.terms.entry)

    def check_transfer(self, place: Place, transfer: Transfer) -> None:
        if due := self._due.pop(transfer.key, None):
            _, position, (key, kind, paid, holds) = due
            if transfer.position != position + 1:  # in between, a winner would look broke
                sentence = "The transfer does not come straight after the step that calls for it."
                self._bookkeeping.report(
                    "wrong_position", place, transfer, sentence, position + 1, transfer.position
                )
            self._bookkeeping.expect(place, transfer, key=key, paid=paid, holds=holds, kind=kind)
        elif not self._is_of_a_broken_one(transfer):
            code = "unearned_prize" if transfer.kind == "tournament_prize" else "wrong_transfer"
            sentence = "No step of a tournament calls for it."
            self._bookkeeping.report(code, place, transfer, sentence, found=transfer.postings)

    def close(self, part: PartFile) -> None:
        """Once the period's ledger has been read. A step is committed with its transfer, so none is in flight."""
        while self._due:
            key, (place, _, payment) = self._due.popitem()
            sentence = "The ledger lacks the transfer that this step of a tournament calls for."
            self._findings.add("never_paid", place, sentence, transfer=key, expected=payment.postings)
        for name in sorted(self._unfinished.keys() - self._broken):
            tournament = self._known[name]
            has_a_time = tournament.play or tournament.is_due(part.header.cut_at)
            if (
                has_a_time
                and part.header.cut_at - max(tournament.at, tournament.terms.ends_at) > STUCK_MATCH_MS
            ):
                sentence = f"The tournament {name} has stood still for over a day, and its entries with it."
                self._findings.add("stuck_tournament", self._unfinished[name][-1][0], sentence)
        self._logs.close(part.header.cut_at, self._known)

    def _apply(self, record: TournamentStep) -> Tournament:
        tournament = self._known.get(record.tournament)
        if record.step.at > record.at + CLOCK_SKEW_MS:
            sentence = "The step is dated after the ledger took it."
            raise LogFault("wrong_time", sentence, expected=record.at, found=record.step.at)
        if record.seq != (expected := tournament.seq + 1 if tournament else 1) and not (
            tournament and tournament.end
        ):
            raise LogFault(
                "wrong_step", "A step is missing or repeated.", expected=expected, found=record.seq
            )
        if tournament:
            tournament.apply(record.step)
        else:
            tournament = self._known[record.tournament] = Tournament(record.tournament, record.step)
        return tournament

    def _check_accounts(self, place: Place) -> None:
        """Each tournament's account must open with its entries, or a tournament could be dropped with its coins."""
        ours = {
            of_tournament(name): coins
            for name, each in self._known.items()
            if not each.end and (coins := each.terms.entry * len(each.named))
        }
        theirs = {
            account: coins
            for account, coins in self._bookkeeping.balances.items()
            if coins and account.startswith(TOURNAMENT_PREFIX)
        }
        sentence = "The tournaments' accounts do not hold the entries of the steps that are carried in."
        self._findings.add_difference("wrong_carry", place, sentence, ours, theirs)

    def _check_hold(self, place: Place, step: steps.Entered, entry: int) -> None:
        hold, key = self._bookkeeping.holds.get(step.hold), f"entry:{step.hold}"
        if hold is None:
            self._findings.add(
                "missing_hold", place, "The entry is paid by a hold that is not open.", transfer=key
            )
        elif table := self._match_index.backed.get(step.hold):
            self._findings.add("hold_reused", place, f"The entry's hold is staked at {table}.", transfer=key)
        else:
            ours, theirs = (
                {"player": step.player, "amount": entry},
                {"player": hold.player, "amount": hold.amount},
            )
            sentence = "The hold is not this player's entry."
            self._findings.add_difference("wrong_hold", place, sentence, ours, theirs, transfer=key)

    def _is_of_a_broken_one(self, transfer: Transfer) -> bool:
        named = {name.removeprefix(TOURNAMENT_PREFIX) for name in transfer.postings}
        return not self._broken.isdisjoint({*named, *transfer.key.split(":")[1:2]})


def _name(record: TournamentStep) -> str:
    return f"Step {record.seq} of the tournament {record.tournament}"


def _entries_moved(tournament: Tournament, step: steps.Step) -> dict[str, int]:
    if isinstance(step, steps.Entered | steps.Withdrawn):
        return {step.player: tournament.terms.entry}
    return dict.fromkeys(tournament.named if tournament.end else (), tournament.terms.entry)
