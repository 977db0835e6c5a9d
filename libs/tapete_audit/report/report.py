"""What an audit gives back, and its tables as every kind of output shows them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, NamedTuple

from tapete_audit.findings import Finding
from tapete_audit.report import rows

FORMAT = 1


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
        return [column.replace("_", " ").capitalize() for column in self.columns]

    def cells(self, most: int | None = None) -> Iterator[list[str | int]]:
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
    witnessed: list[rows.Witnessed] = field(default_factory=list)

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
        return {"format": FORMAT, **asdict(self)}


_TABLES: dict[str, tuple[str, str, type[Any]]] = {
    "findings": (
        "Findings",
        "Within a period, those in the logs come first: later ones may follow from them.",
        Finding,
    ),
    "periods": ("Periods", "Times are those of the ledger's cuts.", rows.Period),
    "witnessed": (
        "Witnesses",
        "From when, and up to when, each saw the public log. None of the leaves that it saw has changed.",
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
    "adjustments": ("Manual changes", "Credits, debits and pool terms, by who made them.", rows.Adjustments),
    "pairs": (
        "Largest flows between players",
        "Net coins from one player to another, where a match can be thrown: not at bingo or Blackjack.",
        rows.PairFlow,
    ),
}
UNPROVABLE = (
    "voids",
    "withheld_seeds",
    "adjustments",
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
