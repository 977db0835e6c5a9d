"""The table service's SQL schema."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, MetaData, Table, Text

from tapete_runtime.db.schema import BYTEWISE_TEXT

metadata = MetaData()

entries = Table(
    "entries",
    metadata,
    Column("table_id", BYTEWISE_TEXT, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("kind", Text, nullable=False),
    Column("seat", Integer, nullable=False),
    Column("data", Text, nullable=False),
    Column("deadline", BigInteger, nullable=False),
    Column("hash", Text, nullable=False),
    Column("action_id", Text, nullable=False),
)

matches = Table(
    "matches",
    metadata,
    Column("id", BYTEWISE_TEXT, primary_key=True),
    Column("shard", Integer, nullable=False),
    Column("game", Text, nullable=False),
    Column("secret", LargeBinary, nullable=False),
    Column("opened_at", BigInteger, nullable=False),
    Column("ended_at", BigInteger, nullable=False),  # 0 while it is in play
    Column("seal", Text, nullable=False),
    Column("period", BigInteger, nullable=False),  # 0 until an export has taken it
    Index("ix_matches_ended_at", "ended_at", "id"),
    Index("ix_matches_period", "period", "id"),
)

live_at_cut = Table(
    "live_at_cut",
    metadata,
    Column("period", BigInteger, primary_key=True),
    Column("table_id", BYTEWISE_TEXT, primary_key=True),
)

# One row. The logs of periods up to `through` are pruned. Their entries are deleted up to the period `done`, and in
# the next as far as the match `last_table`.
pruning = Table(
    "pruning",
    metadata,
    Column("through", BigInteger, nullable=False),
    Column("done", BigInteger, nullable=False),
    Column("last_table", Text, nullable=False),
)

shards = Table(
    "shards",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("epoch", BigInteger, nullable=False),
    Column("owner", Text, nullable=False),
)

# Renewing a lease touches only this, so it never waits for the commits that share-lock `shards`.
replicas = Table(
    "replicas",
    metadata,
    Column("id", Text, primary_key=True),
    Column("address", Text, nullable=False),
    Column("expires_at", BigInteger, nullable=False),
)
