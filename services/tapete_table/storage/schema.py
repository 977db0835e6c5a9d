"""The table service's SQL schema."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    exists,
)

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

OPENING, SEAL = "opening", "seal"

# Those of the two that wait for the public log. A table of its own, so that the log locks no row that a move needs.
unlogged = Table(
    "unlogged",
    metadata,
    Column("kind", BYTEWISE_TEXT, primary_key=True),
    Column("table_id", BYTEWISE_TEXT, primary_key=True),
)


def is_unlogged(kind: str) -> ColumnElement[bool]:
    """Of a row of `matches`."""
    return exists().where(unlogged.c.kind == kind, unlogged.c.table_id == matches.c.id)


# One for each origin of the public log. Only the last grows.
trees = Table(
    "trees",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("origin", Text, nullable=False),
    Column("first", BigInteger, nullable=False),  # the position of its first leaf
    Column("size", BigInteger, nullable=False),
    Column("is_public", Boolean, nullable=False),  # not until all history before the log has its leaves
    Column("ledger", BigInteger, nullable=False),  # the last position of each that is logged
    Column("jackpots", BigInteger, nullable=False),
)

leaves = Table(
    "leaves",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),  # from 0, through all the trees
    Column("subject", BYTEWISE_TEXT, nullable=False, index=True),  # a table's id, or `period N`
    Column("record", Text, nullable=False),
)

tiles = Table(
    "tiles",
    metadata,
    Column("id", Text, primary_key=True),  # TREE/LEVEL/NUMBER
    Column("hashes", LargeBinary, nullable=False),
)

# Each witness's last few.
cosignatures = Table(
    "cosignatures",
    metadata,
    Column("tree", Integer, primary_key=True),
    Column("witness", Text, primary_key=True),  # its key
    Column("line", Text, nullable=False),
    Column("size", BigInteger, primary_key=True),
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
