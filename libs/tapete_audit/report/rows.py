"""The rows of the report's tables. Field names are public: they are the JSON's keys and the CSV's headings.

A field called `at`, or ending in `_at`, is a time in milliseconds since 1970.
"""

from dataclasses import dataclass

EXPORT, EARLIER = "export", "earlier copy"
"""The kinds of `Input`."""


@dataclass
class Period:
    period: int
    opened_at: int
    cut_at: int
    matches: int
    moves: int
    transfers: int


@dataclass
class Witnessed:
    """One witness's first and last cosignature on one origin of the public log, and how many leaves it saw."""

    witness: str
    key: str
    origin: str
    first_at: int
    last_at: int
    leaves: int


@dataclass
class CoinFlow:
    """What one kind of transfer did to each group of accounts. Every row sums to zero."""

    kind: str
    transfers: int = 0
    players: int = 0
    held: int = 0
    pools: int = 0
    rake: int = 0
    house: int = 0
    issued: int = 0
    tournaments: int = 0


@dataclass
class GameTotal:
    game: str
    matches: int = 0
    moves: int = 0
    stakes: int = 0
    prizes: int = 0
    rake: int = 0
    to_pools: int = 0
    to_house: int = 0
    forfeits: int = 0


@dataclass(slots=True)
class PoolPoint:
    pool: str
    at: int
    kind: str
    amount: int
    reserve: int


@dataclass
class Jackpot:
    at: int
    pool: str
    table: str
    player: str
    prize: int


@dataclass
class Terms:
    game: str
    stake: int
    terms: str
    matches: int


@dataclass
class Interruptions:
    game: str
    late_moves: int = 0
    seats_left: int = 0
    voided: int = 0
    aborted: int = 0


@dataclass
class Voids:
    by: str
    why: str
    matches: int = 0
    stakes: int = 0


@dataclass
class WithheldSeeds:
    player: str
    matches: int


@dataclass
class Adjustments:
    by: str
    kind: str
    count: int = 0
    coins: int = 0


@dataclass
class PairFlow:
    loser: str
    winner: str
    matches: int
    coins: int


@dataclass
class GrantTerms:
    at: int
    by: str
    why: str
    starting_grant: int
    daily_grant: int
    reward: int = 0
    rewards_per_day: int = 0
    top_up: int = 0
    broke_below: int = 0
    top_up_every_ms: int = 0


@dataclass
class Grants:
    kind: str
    amount: int
    checked: str
    """`yes` if the ledger had terms to hold them to, and otherwise `no`."""
    count: int = 0
    first_at: int = 0
    last_at: int = 0


@dataclass
class Tournament:
    tournament: str
    game: str
    kind: str
    by: str
    opened_at: int
    entry: int
    added: int
    state: str = "open"
    """`open`, `running`, `finished`, or `called off` with who did it and why."""
    entrants: int = 0
    matches: int = 0
    replayed: int = 0
    """Tables that were voided or aborted with nobody at fault."""
    no_shows: int = 0
    barred: int = 0
    prizes: int = 0
    rake: int = 0


@dataclass
class Return:
    game: str
    matches: int = 0
    stakes: int = 0
    prizes: int = 0
    """With forfeits."""
    jackpots: int = 0
    percent: float = 0.0
    percent_with_jackpots: float = 0.0


@dataclass(slots=True)
class ManualChange:
    at: int
    by: str
    kind: str
    """A kind of transfer, or `void`, `grant_terms`, `pool_terms` or `called_off`."""
    subject: str
    table: str
    coins: int
    why: str


@dataclass
class UnusualTerm:
    subject: str
    sentence: str
    count: int
    first_at: int
    last_at: int


@dataclass
class Check:
    check: str
    holds: str
    result: str
    findings: int
    note: str


@dataclass
class Input:
    kind: str
    period: int
    part: str
    records: int
    digest: str


@dataclass
class File:
    kind: str
    file: str
    bytes: int
    sha256: str


@dataclass
class TrustedKey:
    key: str
    public_key: str = ""
    purpose: str = "any"
    first_signed_at: int = 0
    last_signed_at: int = 0
    files: int = 0
    seals: int = 0
