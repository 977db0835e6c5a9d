"""The wallet's SQL schema."""

from sqlalchemy import BigInteger, Boolean, Column, Index, MetaData, Table, Text, text

from tapete_runtime.db.schema import BYTEWISE_TEXT
from tapete_runtime.first_revision import required

metadata = MetaData()

BY_STAFF = text("kind IN ('credit', 'debit', 'refund')")

transfers = Table(
    "transfers",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("key", BYTEWISE_TEXT, nullable=False, index=True, unique=True),
    Column("at", BigInteger, nullable=False),
    Column("request", BigInteger, nullable=False),  # a hash of what was asked under the key
    Column("answer", BigInteger, nullable=False),  # the balance that its caller was told
    Column("caused_at", BigInteger),  # the time of the event that it pays
    Column("kind", Text, nullable=False),
    Column("postings", Text, nullable=False),  # a JSON object
    Column("holds", Text, nullable=False),  # with spaces between
    Column("table_id", Text, nullable=False),
    Column("who", Text, nullable=False),
    Column("why", Text, nullable=False),
    Index("ix_transfers_by_staff", "at", "position", postgresql_where=BY_STAFF, sqlite_where=BY_STAFF),
)

refusals = Table(
    "refusals",
    metadata,
    Column("key", BYTEWISE_TEXT, primary_key=True),
    Column("request", BigInteger, nullable=False),
    Column("error", Text, nullable=False),
)

lines = Table(
    "lines",
    metadata,
    Column("account", BYTEWISE_TEXT, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    Column("amount", BigInteger, nullable=False),
    Column("balance", BigInteger, nullable=False),
)
"""Each account's history. A player has a line for each posting, and the house's busy accounts one a commit."""

_HAS_LIMITS = text("limits_id IS NOT NULL")

accounts = Table(
    "accounts",
    metadata,
    Column("account", BYTEWISE_TEXT, primary_key=True),
    Column("balance", BigInteger, nullable=False),
    Column("held", BigInteger, nullable=False),
    Column("entered", BigInteger, nullable=False, server_default="0"),
    Column("position", BigInteger, nullable=False),  # of the last transfer that changed any of these
    Column("limits_id", Text),  # here, so that a player with no limits costs no look-up
    Index("ix_accounts_limits_id", "limits_id", postgresql_where=_HAS_LIMITS, sqlite_where=_HAS_LIMITS),
)

holds = Table(
    "holds",
    metadata,
    Column("hold", BYTEWISE_TEXT, primary_key=True),
    Column("amount", BigInteger, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("opened", BigInteger, nullable=False),
    Column("closed", BigInteger, nullable=False),
    Column("settled", BigInteger, nullable=False),
    Column("player", Text, nullable=False),
    Column("closed_by", Text, nullable=False),
    Column("table_id", Text, nullable=False),
    Index("ix_holds_settled", "settled", "opened"),
)

terms = Table(
    "terms",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("since", BigInteger, nullable=False),
    Column("starting_grant", BigInteger, nullable=False),
    Column("daily_grant", BigInteger, nullable=False),
    *(
        Column(name, BigInteger, nullable=False, server_default="0")
        for name in ("reward", "rewards_per_day", "top_up", "broke_below", "top_up_every_ms")
    ),
    Column("who", Text, nullable=False),
    Column("why", Text, nullable=False),
)
"""Each also has a row in `transfers`, of the kind `terms` and with no postings, which holds its position."""

bars = Table(
    "bars",
    metadata,
    Column("player", Text, primary_key=True),
    Column("barred", Boolean, nullable=False),
    Column("version", BigInteger, nullable=False),
)
"""What the lobby last said of each player who has ever been suspended or deleted."""

play_limits = Table(
    "play_limits", metadata, Column("id", Text, primary_key=True), Column("state", Text, nullable=False)
)
"""A `PlayLimits` as JSON, under the name of one of the accounts that share it. It is no part of the ledger."""

received = Table(
    "received",
    metadata,
    Column("player", Text, primary_key=True),
    *required(BigInteger, "day", "rewarded", "topped_up_at"),
)
"""What limits each player's next reward and top-up."""

tournaments = Table(
    "tournaments",
    metadata,
    Column("id", Text, primary_key=True),
    *required(BigInteger, "seq", "entry", "added", "closed"),
    Index("ix_tournaments_closed", "closed"),
)

tournament_steps = Table(
    "tournament_steps",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    *required(Text, "tournament", "step"),
    *required(BigInteger, "seq", "at"),
    Index("ix_tournament_steps_tournament", "tournament", "position"),
)
"""As JSON. Like terms, each has a row in `transfers`, of the kind `tournament`."""

entries = Table(
    "entries",
    metadata,
    Column("hold", Text, primary_key=True),
    *required(Text, "tournament", "player"),
    *required(BigInteger, "amount", "at", "paid", "closed_at"),
    Index("ix_entries_tournament", "tournament", "closed_at"),
)

refunders = Table(
    "refunders", metadata, Column("who", Text, primary_key=True), *required(BigInteger, "day", "coins")
)
"""What each member of support refunded on the last day on which they did."""

day_totals = Table(
    "day_totals",
    metadata,
    Column("day", BigInteger, primary_key=True, autoincrement=False),
    Column("account", Text, primary_key=True),
    *required(BigInteger, "amount"),
)

totalled = Table("totalled", metadata, *required(BigInteger, "position"))
"""One row: how much of the ledger is in `day_totals`."""
