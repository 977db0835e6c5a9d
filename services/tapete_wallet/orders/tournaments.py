"""Putting a tournament's steps into the ledger, and moving the coins that they call for.

The lobby decides who has won, and the audit checks that. The wallet sees to it that steps come in order, that each
entry is closed once, and that the house pays no more than the terms add.
"""

from collections import Counter

from tapete_log.accounts import HELD, HOUSE, RAKE, of_player, of_tournament
from tapete_log.tournaments import steps
from tapete_log.tournaments.payments import payment_for
from tapete_wallet.errors import step_does_not_fit
from tapete_wallet.unit_of_work import NOT_YET, Entry, TournamentTotals, UnitOfWork, Wanted, fingerprint


class RecordStep:
    def __init__(self, tournament: str, seq: int, step: steps.Step) -> None:
        self.tournament, self.seq, self.step = tournament, seq, step
        self.key, self.text = f"tournament:{tournament}:{seq}", step.model_dump_json()
        self.prizes = step.prizes if isinstance(step, steps.Finished) else {}
        self.caused_at = step.result.ended_at if isinstance(step, steps.Played) else None

    def want(self, wanted: Wanted) -> None:
        wanted.terms = True
        wanted.keys.add(self.key)
        wanted.tournaments.add(self.tournament)
        wanted.accounts.update(
            (of_tournament(self.tournament), HELD, HOUSE, RAKE, *map(of_player, self.prizes))
        )
        match self.step:
            case steps.Entered(hold=hold) if hold:
                wanted.holds.add(hold)
            case steps.Withdrawn(hold=hold) if hold:
                wanted.entries.add(hold)
            case steps.Finished() | steps.CalledOff():
                wanted.all_entries.add(self.tournament)

    def apply(self, uow: UnitOfWork) -> int:
        step, request = self.step, fingerprint(self.text)
        if uow.recall(self.key, request) is not None:
            return 0
        totals, closing = self._totals(uow), self._entries_closed(uow)
        coins = Counter(self._entry_taken(uow, totals))
        for entry in closing:
            coins[entry.player] += entry.amount
        if payment := payment_for(self.tournament, self.seq, step, coins):
            paid = [*self.prizes.values(), payment.postings.get(RAKE, 0)]
            if min(paid) < 0 or payment.postings.get(HOUSE, 0) < -totals.added:
                raise step_does_not_fit(self.key, "pays more than the entries and what the house adds")
            uow.check(payment.postings)

        uow.post(self.key, "tournament", {}, request=request, caused_at=self.caused_at)
        place = {"position": uow.position, "at": uow.now, "tournament": self.tournament, "seq": self.seq}
        uow.new_steps.append({**place, "step": self.text})
        uow.tournaments[self.tournament], totals.seq = totals, self.seq
        if isinstance(step, steps.Finished | steps.CalledOff):
            totals.closed = uow.position
        if payment:
            uow.post(payment.key, payment.kind, payment.postings, holds=payment.holds)
            for hold in payment.holds:
                uow.open_entry(hold, self.tournament)
            for entry in closing:
                is_refund = payment.kind == "entry_refund"
                uow.close_entry(entry, entry.amount if is_refund else self.prizes.get(entry.player, 0))
        return 0

    def _totals(self, uow: UnitOfWork) -> TournamentTotals:
        totals = uow.tournaments.get(self.tournament)
        if uow.terms is None:
            raise step_does_not_fit(self.key, "comes before the wallet's upgrade from 0.1.0 is finished")
        if isinstance(self.step, steps.Opened):
            totals = (
                None
                if totals
                else TournamentTotals(self.tournament, self.step.terms.entry, self.step.terms.added)
            )
        if totals is None or totals.closed != NOT_YET or self.seq != totals.seq + 1:
            raise step_does_not_fit(self.key, "is not the tournament's next")
        return totals

    def _entry_taken(self, uow: UnitOfWork, totals: TournamentTotals) -> dict[str, int]:
        if not (isinstance(step := self.step, steps.Entered) and totals.entry):
            return {}
        hold = uow.holds.get(step.hold)
        if not (hold and hold.is_open and (hold.player, hold.amount) == (step.player, totals.entry)):
            raise step_does_not_fit(self.key, "has no open hold of its player's entry")
        return {hold.player: hold.amount}

    def _entries_closed(self, uow: UnitOfWork) -> list[Entry]:
        step = self.step
        if isinstance(step, steps.Finished | steps.CalledOff):
            return [each for each in uow.entries.values() if self._is_open(each)]
        if not (isinstance(step, steps.Withdrawn) and step.hold):
            return []
        if not (
            (entry := uow.entries.get(step.hold)) and self._is_open(entry) and entry.player == step.player
        ):
            raise step_does_not_fit(self.key, "refunds no open entry")
        return [entry]

    def _is_open(self, entry: Entry) -> bool:
        return entry.tournament == self.tournament and not entry.closed_at
