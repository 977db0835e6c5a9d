"""Redoing each grant from the ledger's terms. Without terms, as in 0.1.0's exports, only its size goes unchecked."""

from contextlib import suppress
from datetime import UTC, date, datetime

from tapete_audit.checks.carry_over import carried_in
from tapete_audit.checks.coins.bookkeeping import Bookkeeping, only_player
from tapete_audit.checks.upgrade import Upgrade
from tapete_audit.findings import Findings, Place
from tapete_audit.limits import CLOCK_SKEW_MS
from tapete_audit.reading.exports import PartFile, Placed
from tapete_audit.report.figures import Figures
from tapete_log.accounts import of_player
from tapete_log.export_format import IN_FLIGHT_MS, Terms, Transfer
from tapete_log.rulings import DAY_MS


class Grants:
    def __init__(
        self, findings: Findings, bookkeeping: Bookkeeping, upgrade: Upgrade, figures: Figures
    ) -> None:
        self._findings, self._bookkeeping, self._figures = findings, bookkeeping, figures
        self._upgrade = upgrade
        self.terms: Terms | None = None
        self.latest_at = 0
        """The latest time that the ledger has shown so far."""

    def open(self, part: PartFile, carried: list[Placed], *, knows_opening: bool) -> None:
        name = "The terms of grants"
        ours = ({name: self.terms} if self.terms else {}) if knows_opening else None
        self.terms = carried_in(part, carried, Terms, lambda _: name, ours, self._findings).get(name)
        self.latest_at = max(self.latest_at, part.header.opened_at)
        if self.terms and not knows_opening:
            if max(self.terms.since, self.terms.at) > part.header.opened_at + CLOCK_SKEW_MS:
                sentence = "The terms that are carried in are dated after the period opened."
                self._findings.add("wrong_carry", part.top, sentence, expected=part.header.opened_at)
            self.take_terms(part.top, self.terms)

    def take_terms(self, place: Place, terms: Terms) -> None:
        since = self.terms.since if self.terms else terms.at
        if terms.since != since:
            sentence = "The terms do not give the time of the ledger's first terms."
            self._findings.add("wrong_terms", place, sentence, expected=since, found=terms.since)
        if not terms.by or min(value for _, value in terms if type(value) is int) < 0:
            self._findings.add(
                "wrong_terms", place, "The terms do not say who set them, or grant less than nothing."
            )
        self.terms = terms.model_copy(update={"since": since})
        self._upgrade.was_finished_by(since)
        self._figures.add_terms(terms)

    def check(self, place: Place, transfer: Transfer) -> None:
        """A starting or daily grant, before it is posted."""
        self._bookkeeping.check_issue(place, transfer)
        player, amount = only_player(transfer)
        self._figures.add_grant(transfer, amount, is_checked=self.terms is not None)
        if transfer.kind == "daily_grant":
            self._check_day(place, transfer, transfer.key.removeprefix(f"daily:{player}:"))
        elif of_player(player) in self._bookkeeping.balances:
            self._bookkeeping.report("unearned_grant", place, transfer, "The account is not new.")
        if self.terms:
            due = self.terms.starting_grant if transfer.kind == "grant" else self.terms.daily_grant
            if amount != due:
                sentence = "The grant is not of the size that the ledger's terms give."
                self._bookkeeping.report("unearned_grant", place, transfer, sentence, due, amount)
        else:
            self._upgrade.add_old_ruling(
                "The grant is made under no terms", max(self.latest_at, transfer.at), place
            )

    def _check_day(self, place: Place, transfer: Transfer, day: str) -> None:
        """Its key names the day, so a day's grant cannot repeat as long as each is paid on its day.

        One that was claimed just before midnight may be paid just after, and a clock may have been set back.
        """
        if day not in (_day_of(transfer.at), _day_of(transfer.at - IN_FLIGHT_MS)):
            sentence = "The daily grant is for another day than the one on which it was paid."
            self._bookkeeping.report("unearned_grant", place, transfer, sentence, _day_of(transfer.at), day)
        elif transfer.at < self.latest_at - DAY_MS:
            sentence = "The daily grant is dated over a day before what comes ahead of it in the ledger."
            self._bookkeeping.report(
                "unearned_grant", place, transfer, sentence, _day_of(self.latest_at), day
            )


def _day_of(time_ms: int) -> str:
    with suppress(OverflowError, OSError, ValueError):
        return datetime.fromtimestamp(time_ms // 1000, UTC).date().isoformat()
    return date.min.isoformat()
