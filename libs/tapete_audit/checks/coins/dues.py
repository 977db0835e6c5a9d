"""From logs and journal to the ledger: what is still owed at the cut, and whether it can yet be in flight."""

from collections import Counter
from typing import NamedTuple

from tapete.v1.events_pb2 import END_KIND_ABORTED, MatchEnded
from tapete_audit.checks.coins.ledger import Ledger
from tapete_audit.checks.journal import Journal
from tapete_audit.checks.match_index import Finished, MatchIndex
from tapete_audit.findings import Findings
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_audit.reading.exports import Export
from tapete_log.accounts import POOL_PREFIX, of_pool
from tapete_log.export_format import IN_FLIGHT_MS, STUCK_HOLD_MS


class Dues(NamedTuple):
    """A period that has been read whole."""

    export: Export
    match_index: MatchIndex
    journal: Journal
    ledger: Ledger
    findings: Findings

    def check(self) -> Counter[str]:
        """Gives a count of what is in flight."""
        in_flight: Counter[str] = Counter()
        for table, match in self.match_index.finished.items():
            if not match.is_whole:
                continue
            if match.settled_at is None:
                in_flight["payments"] += self._is_payment_in_flight(match, match.result)
            if match.settled_at is not None and not match.has_arrived:
                in_flight["arrivals"] += 1
                if self.export.jackpots.header.cut_at - match.settled_at > IN_FLIGHT_MS:
                    sentence = "The match was paid, but never counted for pools and streaks."
                    self.findings.add("never_counted", match.place, sentence, table=table)
        in_flight["pool_payments"] = self._check_pool_payments()
        self._check_arrivals_were_paid()
        self._check_holds()
        return in_flight

    @property
    def _cut_at(self) -> int:
        return self.export.ledger.header.cut_at

    def _is_payment_in_flight(self, match: Finished, result: MatchEnded) -> bool:
        is_aborted = result.kind == END_KIND_ABORTED
        missing = [] if is_aborted else [seat.hold_id for seat in self.ledger.check_stakes(match, result)]
        if not match.is_audited and (is_aborted or len(missing) == len(result.seats)):
            # Nothing of it is held, so an earlier period paid it. Of an abort, that cannot be told.
            match.settled_at = None if is_aborted else self.export.ledger.header.opened_at
            return False
        if missing and result.opened_ms + CLOCK_SKEW_MS < self._cut_at:
            sentence = "The match was played for stakes that the ledger does not hold."
            self.findings.add("missing_hold", match.place, sentence, table=result.table_id, expected=missing)
        if self._cut_at - result.ended_ms > IN_FLIGHT_MS:
            paid = {seat.player_id: seat.paid for seat in result.seats if seat.paid}
            self.findings.add(
                "never_paid", match.place, "The match was never paid.", table=result.table_id, expected=paid
            )
        return True

    def _check_pool_payments(self) -> int:
        unpaid = {
            key: each for key, each in self.journal.payable.items() if each.is_audited and not each.is_paid
        }
        for key, payable in unpaid.items():
            entry = payable.entry
            if self._cut_at - entry.at > IN_FLIGHT_MS:
                self.findings.add(
                    "never_paid",
                    payable.place,
                    "The ledger never paid this entry of the pool's journal.",
                    table=entry.table,
                    transfer=key,
                    expected=entry.prizes or entry.funded,
                )
        return len(unpaid)

    def _check_arrivals_were_paid(self) -> None:
        """The jackpot hears of a match from the wallet, so however recent, it was paid before it arrived."""
        for place, arrival in self.journal.arrivals:
            is_before_cut = (
                arrival.at + CLOCK_SKEW_MS < self._cut_at or arrival.position < self.ledger.last_position_paid
            )
            match = self.match_index.finished[arrival.table]
            if is_before_cut and match.settled_at is None and match.is_audited:
                sentence = "The match was counted as paid, but the ledger has no payment for it."
                self.findings.add("never_paid", place, sentence, table=arrival.table)

    def _check_holds(self) -> None:
        bookkeeping = self.ledger.bookkeeping
        for place, live in self.match_index.live.values():
            missing = [
                hold
                for hold in live.holds
                if hold not in bookkeeping.holds and f"cashout:{hold}" not in self.ledger.cashouts
            ]
            if missing and live.opened_at + CLOCK_SKEW_MS < self._cut_at:
                sentence = "The match is being played for stakes that the ledger does not hold."
                self.findings.add("missing_hold", place, sentence, table=live.table, expected=missing)
        for name, hold in bookkeeping.holds.items():
            if name not in self.match_index.backed and self._cut_at - hold.at > STUCK_HOLD_MS:
                sentence = f"{hold.amount:,} coins of {hold.player} are held for no match."
                self.findings.add(
                    "stuck_hold", bookkeeping.hold_places[name], sentence, transfer=f"hold:{name}"
                )

    def check_pool_accounts(self) -> None:
        """Only right when nothing from before the audit's first period can still be in flight."""
        expected: Counter[str] = Counter()
        for name, pool in self.journal.pools.items():
            expected[of_pool(name)] += pool.amount + pool.reserve
        for match in self.match_index.finished.values():
            if ahead := (match.settled_at is not None) - match.has_arrived:
                result = match.result
                expected[of_pool(result.pool)] += ahead * result.jackpot_share
        for entry in (
            each.entry for each in self.journal.payable.values() if each.is_audited and not each.is_paid
        ):
            expected[of_pool(entry.pool)] += sum(entry.prizes.values()) + entry.remainder - entry.funded
        balances = self.ledger.bookkeeping.balances
        self.findings.add_difference(
            "wrong_pool_balance",
            self.export.ledger.bottom,
            "The ledger does not close with what the pools' journals say that they hold.",
            {account: amount for account, amount in expected.items() if amount},
            {
                account: amount
                for account, amount in balances.items()
                if amount and account.startswith(POOL_PREFIX)
            },
        )
