"""What an audit gives back, and its tables as every kind of output shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tapete_audit.findings import Finding
from tapete_audit.report import rows
from tapete_audit.report.checklist import checklist
from tapete_audit.report.provenance import audit_version

FORMAT = 1
_HEADINGS = {
    "at": "Time",
    "sha256": "SHA-256",
    "percent": "Return, %",
    "percent_with_jackpots": "With jackpots, %",
    "top_up_every_ms": "Top-up every, ms",
}


class ReportTable(NamedTuple):
    name: str
    title: str
    about: str
    kind: type[Any]
    rows: Sequence[Any]
    only: Sequence[str] = ()
    """The columns to show, if not all."""

    @property
    def columns(self) -> list[str]:
        return list(self.only) or [column.name for column in fields(self.kind)]

    @property
    def headings(self) -> list[str]:
        return [_HEADINGS.get(column) or column.replace("_", " ").capitalize() for column in self.columns]

    def cells(self, most: int | None = None) -> Iterator[list[str | float]]:
        """Row by row, with times written out."""
        columns = self.columns
        for row in self.rows[:most]:
            yield [utc(getattr(row, name)) if is_time(name) else getattr(row, name) for name in columns]


@dataclass
class Report:
    matches: int
    """Those that ended in the periods, voided ones too. Aborted tables and carried matches are not counted."""
    moves: int
    transfers: int
    jackpots_paid: int
    findings: list[Finding]
    findings_left_out: int
    keys: list[str]
    keys_given: bool
    seals_checked: int
    in_flight: dict[str, int]
    notes: list[str]
    """What the verdict rests on, and what it leaves out."""
    periods: list[rows.Period]
    coin_flow: list[rows.CoinFlow]
    games: list[rows.GameTotal]
    pools: list[rows.PoolPoint]
    jackpots: list[rows.Jackpot]
    terms: list[rows.Terms]
    interruptions: list[rows.Interruptions]
    voids: list[rows.Voids]
    withheld_seeds: list[rows.WithheldSeeds]
    adjustments: list[rows.Adjustments]
    pairs: list[rows.PairFlow]
    grant_terms: list[rows.GrantTerms] = field(default_factory=list)
    grants: list[rows.Grants] = field(default_factory=list)
    tournaments: list[rows.Tournament] = field(default_factory=list)
    returns: list[rows.Return] = field(default_factory=list)
    manual_changes: list[rows.ManualChange] = field(default_factory=list)
    unusual_terms: list[rows.UnusualTerm] = field(default_factory=list)
    pools_reconciled: bool = False
    has_public_log: bool = False
    checkpoints_checked: int = 0
    witnessed: list[rows.Witnessed] = field(default_factory=list)
    trusted_keys: list[rows.TrustedKey] = field(default_factory=list)
    inputs: list[rows.Input] = field(default_factory=list)
    files: list[rows.File] = field(default_factory=list, compare=False)
    """No part of comparisons or of the JSON, which are the same however an export was packed or saved."""
    version: str = field(default_factory=audit_version)
    operator: str = ""
    auditor: str = ""
    """These two names are the auditor's to give: an export has neither."""

    @property
    def checks(self) -> list[rows.Check]:
        return checklist(self)

    @property
    def headline(self) -> str:
        """The verdict, unless that is clean and there are terms that a reader must not miss."""
        if self.findings or not self.unusual_terms:
            return self.verdict
        return f"{counted(len(self.unusual_terms), 'unusual term')}, no findings"

    @property
    def verdict(self) -> str:
        count = len(self.findings) + self.findings_left_out
        return counted(count, "finding") if count else "Clean"

    @property
    def span(self) -> str:
        first, last = self.periods[0], self.periods[-1]
        periods = f"Period {first.period}" if first is last else f"Periods {first.period} to {last.period}"
        return f"{periods}, from {utc(first.opened_at) or 'the start'} to {utc(last.cut_at)} UTC"

    def sheets(self) -> dict[str, ReportTable]:
        """The report's tables, by name."""
        return {name: ReportTable(name, *about, getattr(self, name)) for name, about in _TABLES.items()}

    def shown_sheets(self) -> dict[str, ReportTable]:
        """The same for a page or a terminal, where the table of tournaments is too wide and so is cut in two."""
        sheets = self.sheets()
        whole = sheets["tournaments"]
        coins = ("tournament", "game", "kind", "state", "entrants", "entry", "added", "prizes", "rake")
        rulings = ("tournament", "by", "opened_at", "matches", "replayed", "no_shows", "barred")
        about = "No log shows that a player was truly absent, or rightly barred."
        return sheets | {
            "tournaments": whole._replace(only=coins),
            "tournament_rulings": whole._replace(
                name="tournament_rulings", title="Rulings in tournaments", about=about, only=rulings
            ),
        }

    def document(self) -> dict[str, Any]:
        """For JSON."""
        document = {"format": FORMAT, **asdict(self), "checks": list(map(asdict, self.checks))}
        del document["files"]
        return document


_TABLES: dict[str, tuple[str, str, type[Any]]] = {
    "findings": (
        "Findings",
        "Within a period, those in the logs come first: later ones may follow from them.",
        Finding,
    ),
    "unusual_terms": (
        "Unusual terms",
        "The rules allow these, so they are not findings. But they are far from what players would expect.",
        rows.UnusualTerm,
    ),
    "checks": (
        "Checks",
        "What the audit checked. A match is replayed only as far as its first fault, so one finding can hide another.",
        rows.Check,
    ),
    "inputs": (
        "Signed records",
        "Each digest was worked out from the records. It is the same however the file was packed or saved.",
        rows.Input,
    ),
    "files": (
        "Files",
        "Each file as the audit was given it, with the hash that sha256sum prints.",
        rows.File,
    ),
    "trusted_keys": (
        "Keys trusted",
        "The dates are of the first and last file or seal that each key signed, among those audited.",
        rows.TrustedKey,
    ),
    "returns": (
        "Return to players",
        "Coins won for each 100 staked, without voided matches or tournaments. Blackjack's stakes are its buy-ins."
        " A jackpot can hold coins from earlier periods, and from the house.",
        rows.Return,
    ),
    "manual_changes": (
        "Manual changes",
        "Each credit, debit, refund, void and change of terms. Names and reasons are as the operator recorded them.",
        rows.ManualChange,
    ),
    "periods": ("Periods", "Times are those of the ledger's cuts.", rows.Period),
    "witnessed": (
        "Witnesses",
        "From when, and up to when, each saw the public log. The exports have those leaves as it saw them.",
        rows.Witnessed,
    ),
    "coin_flow": (
        "Coin flow",
        "What each kind of transfer did to each group of accounts. Every row sums to zero across the accounts.",
        rows.CoinFlow,
    ),
    "games": (
        "By game",
        "From the replayed logs. Prizes include refunds and chips, but not forfeits or jackpots.",
        rows.GameTotal,
    ),
    "pools": ("Pools over time", "What each pool offered. A dot marks where it was won.", rows.PoolPoint),
    "jackpots": ("Jackpots", "Each was worked out again from the logs and the pool's journal.", rows.Jackpot),
    "terms": (
        "Terms of staked tables",
        "The operator sets these. Compare them with what players were promised; defaults are left out.",
        rows.Terms,
    ),
    "grant_terms": (
        "Terms of grants",
        "Each grant, reward and top-up was held to the terms before it in the ledger. The operator sets them.",
        rows.GrantTerms,
    ),
    "grants": (
        "Grants",
        "Each size of grant. Those made before the ledger had terms cannot be checked, so read them here.",
        rows.Grants,
    ),
    "tournaments": (
        "Tournaments",
        "Standings and prizes were worked out again, from each tournament's steps and its tables' logs.",
        rows.Tournament,
    ),
    "interruptions": (
        "Interruptions",
        "A log cannot show that a seat was truly late, or truly left.",
        rows.Interruptions,
    ),
    "voids": ("Voids", "Whoever voids a match may have seen how it was going.", rows.Voids),
    "withheld_seeds": (
        "Withheld seeds",
        "A seat that gave a seed's hash and never the seed. With the table's secret, that is a way to pick a deal.",
        rows.WithheldSeeds,
    ),
    "adjustments": (
        "Manual changes, in total",
        "Transfers and pool terms, by who made them.",
        rows.Adjustments,
    ),
    "pairs": (
        "Largest flows between players",
        "Net coins from one player to another, where a match can be thrown: not at bingo or Blackjack.",
        rows.PairFlow,
    ),
}
UNPROVABLE = (
    "adjustments",
    "manual_changes",
    "voids",
    "withheld_seeds",
    "pairs",
    "interruptions",
    "tournament_rulings",
    "terms",
    "grant_terms",
    "grants",
)
"""The tables of what is within the rules, and can still hide cheating."""


def is_time(column: str) -> bool:
    return column == "at" or column.endswith("_at")


def utc(ms: int) -> str:
    try:
        return f"{datetime.fromtimestamp(ms // 1000, UTC):%Y-%m-%d %H:%M:%S}" if ms else ""
    except (OverflowError, OSError, ValueError):
        return f"{ms} ms"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
