"""The jackpot service's SQL schema. Each `record` is the JSON of a record of `tapete_log`, as exports hold it."""

from sqlalchemy import BigInteger, Column, Index, MetaData, Table, Text, text

from tapete_runtime.db.schema import BYTEWISE_TEXT

metadata = MetaData()

_moves = text("moved_at IS NOT NULL")
journal = Table(
    "journal",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    Column(
        "key", Text, nullable=False, index=True, unique=True
    ),  # `arrival:TABLE`, `pool:POOL:SEQ`, `rulings:2`
    Column("record", Text, nullable=False),
    Column("caused_at", BigInteger),  # when an arrival's match ended
    Column("moved_at", BigInteger),  # the time of an entry that moves coins
    Index("ix_journal_moved_at", "moved_at", postgresql_where=_moves, sqlite_where=_moves),
)

pools = Table(
    "pools",
    metadata,
    Column("pool", Text, primary_key=True),
    Column("record", Text, nullable=False),
    Column("configured", Text, nullable=False),  # the start and ceiling last taken from settings, in JSON
)

tallies = Table(
    "tallies",
    metadata,
    Column("player", Text, primary_key=True),
    Column("record", Text, nullable=False),
    Column("waiting", Text, nullable=False),  # JSON: the table of each match number that is yet to be counted
    Index("ix_tallies_bytewise", "player"),  # in the order of an export, whatever the database's locale
)

earlier_tallies = Table(
    "earlier_tallies",
    metadata,
    Column("player", Text, primary_key=True),
    Column("period", BigInteger, primary_key=True),
    Column("record", Text, nullable=False),  # empty if the player had none
)
"""A tally as it was before its first change in a period. So these grow with play, and not with cuts."""

waiting = Table(
    "waiting", metadata, Column("table_id", Text, primary_key=True), Column("record", Text, nullable=False)
)

carried = Table(
    "carried",
    metadata,
    Column("period", BigInteger, primary_key=True),
    Column("name", BYTEWISE_TEXT, primary_key=True),
    Column("record", Text, nullable=False),
)
"""The pools, waiting results and rulings with which each period opened. After a cut of format 1, every tally too."""
