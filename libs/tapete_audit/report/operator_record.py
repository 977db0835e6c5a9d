"""What the operator chose and did by hand, gathered as the audit passes over each record."""

from collections.abc import Iterable

from tapete.v1.events_pb2 import END_KIND_VOIDED, MatchEnded
from tapete_audit.report import rows, unusual
from tapete_audit.report.conduct import Conduct
from tapete_log.accounts import PLAYER_PREFIX
from tapete_log.export_format import Terms, Transfer
from tapete_log.jackpots.pools import PoolEntry
from tapete_log.table_log import THE_HOUSE
from tapete_log.tournaments import steps

_BY_SETTINGS = "settings"
_GRANTS = (
    "starting_grant",
    "daily_grant",
    "reward",
    "rewards_per_day",
    "top_up",
    "broke_below",
    "top_up_every_ms",
)


class OperatorRecord:
    def __init__(self) -> None:
        self._changes: list[rows.ManualChange] = []
        self._totals: dict[tuple[str, str], rows.Adjustments] = {}
        self._unusual: dict[tuple[str, str], rows.UnusualTerm] = {}
        self._grants = dict.fromkeys(_GRANTS, 0)

    def changes(self, since: int) -> list[rows.ManualChange]:
        """In order of time, without the terms of grants that the first period only carries in."""
        own = (each for each in self._changes if each.kind != "grant_terms" or each.at >= since)
        return sorted(own, key=lambda change: change.at)

    def totals(self) -> list[rows.Adjustments]:
        return sorted(self._totals.values(), key=lambda row: -abs(row.coins))

    def unusual_terms(self) -> list[rows.UnusualTerm]:
        return sorted(self._unusual.values(), key=lambda row: -row.count)

    def add_match(self, result: MatchEnded, conduct: Conduct) -> None:
        self._note(f"Tables of {result.game}", result.opened_ms, conduct.unusual)
        if result.kind == END_KIND_VOIDED and conduct.voided_by != THE_HOUSE:
            by, paid = conduct.voided_by.removeprefix("operator:"), sum(seat.paid for seat in result.seats)
            self._changes.append(
                rows.ManualChange(
                    result.ended_ms, by, "void", result.game, result.table_id, paid, result.void_reason
                )
            )

    def add_transfer(self, transfer: Transfer) -> None:
        """Any that names who made it. A credit or debit that names nobody is listed too."""
        if not (transfer.by or transfer.kind in ("credit", "debit")):
            return
        paid = {
            account.removeprefix(PLAYER_PREFIX): amount
            for account, amount in transfer.postings.items()
            if account.startswith(PLAYER_PREFIX)
        }
        coins = sum(paid.values())
        self._changes.append(
            rows.ManualChange(
                transfer.at, transfer.by, transfer.kind, ", ".join(paid), transfer.table, coins, transfer.why
            )
        )
        self._add_up(transfer.by, transfer.kind, coins)
        self._note(f"Made by {transfer.by}", transfer.at, unusual.of_coins(f"A {transfer.kind} of", coins))

    def add_terms(self, terms: Terms) -> None:
        before, self._grants = self._grants, terms.model_dump(include=set(_GRANTS))
        changed = ", ".join(
            f"{name.replace('_', ' ')} {value:,}"
            for name, value in self._grants.items()
            if value != before[name]
        )
        if changed:
            self._changes.append(
                rows.ManualChange(terms.at, terms.by, "grant_terms", changed, "", 0, terms.why)
            )
        self._note("Grants", terms.at, unusual.of_grants(terms))

    def add_pool_entry(self, entry: PoolEntry) -> None:
        """A pool's first terms, from the settings, are no change: each game and stake has them."""
        if entry.kind == "terms":
            self._add_up(entry.by, "pool_terms", entry.funded)
            if entry.seq > 1 or entry.by != _BY_SETTINGS:
                terms = f"{entry.pool}: start {entry.start:,}, ceiling {entry.ceiling:,}"
                self._changes.append(
                    rows.ManualChange(entry.at, entry.by, "pool_terms", terms, "", entry.funded, entry.why)
                )
        if entry.kind != "contribution":
            self._note(f"The pool {entry.pool}", entry.at, unusual.of_pool(entry))

    def add_tournament_step(self, tournament: str, step: steps.Step) -> None:
        if isinstance(step, steps.Opened):
            self._note(f"Tournaments of {step.terms.game}", step.at, unusual.of_tournament(step.terms))
        elif isinstance(step, steps.CalledOff) and step.by:
            self._changes.append(
                rows.ManualChange(step.at, step.by, "called_off", tournament, "", 0, step.why)
            )

    def _add_up(self, by: str, kind: str, coins: int) -> None:
        total = self._totals.setdefault((by, kind), rows.Adjustments(by, kind))
        total.count += 1
        total.coins += coins

    def _note(self, subject: str, at: int, sentences: Iterable[str]) -> None:
        for sentence in sentences:
            row = self._unusual.setdefault(
                (subject, sentence), rows.UnusualTerm(subject, sentence, 0, at, at)
            )
            row.count += 1
            row.first_at, row.last_at = min(row.first_at, at), max(row.last_at, at)
