"""The SQL tables of tournaments, beside `tournaments` itself."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Table, Text

from tapete_lobby.storage.schema import index_where_set, metadata
from tapete_runtime.first_revision import required

tournament_steps = Table(
    "tournament_steps",
    metadata,
    Column("tournament", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    *required(Text, "step"),
    Column("unsent_at", BigInteger),
    index_where_set("tournament_steps", "unsent_at", "tournament", "seq"),
)
"""As JSON. `unsent_at` is when a step was taken, until the ledger has it."""

entries = Table(
    "entries",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "tournament", "player", "hold"),
    Column("unpaid_at", BigInteger),
    Index("ix_entries_player", "player"),
    index_where_set("entries", "unpaid_at"),
)
"""Who has entered what. `unpaid_at` is when a player asked to, until their coins are held and they are in."""

schedules = Table(
    "schedules",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "terms", "who", "why", "latest"),
    *required(BigInteger, "every_ms"),
    *required(Boolean, "stopped"),
)
