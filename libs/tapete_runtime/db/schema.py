"""The SQL tables that every service has in its own store."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

BYTEWISE_TEXT = Text().with_variant(Text(collation="C"), "postgresql")
"""Sorted by its bytes, so that an export's order never depends on a server's locale."""

outbox = Table(
    "outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("consumer", Text, nullable=False),
    Column("event", LargeBinary, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("due_at", BigInteger, nullable=False, index=True),
    Column("sends", Integer, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("parked", Boolean, nullable=False),
    Column("error", Text, nullable=False),
)

periods = Table(
    "periods",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("cut_at", BigInteger, nullable=False),
    Column("position", BigInteger, nullable=False),
    Column("carry_since", BigInteger, nullable=False),
    Column("digest", Text, nullable=False),
    Column("format", Integer, nullable=False, server_default="1"),
    # The carry_since of the next part. 0 until this release has exported the period whole.
    Column("passed_on", BigInteger, nullable=False, server_default="0"),
)

changes = Table(
    "changes",
    metadata,
    Column("number", BigInteger, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("who", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("why", Text, nullable=False),
)

oldest_reader = Table(
    "oldest_reader",
    metadata,
    Column("revision", Integer, nullable=False),
    Column(
        "finished_at", BigInteger, nullable=False, server_default="0"
    ),  # 0 in a store that was made finished
    Column("checks", BigInteger, nullable=False, server_default="0"),  # raised to see that writing works
)
"""One row: the oldest revision whose code can still run on this store. Finishing an upgrade raises it."""

known_stores = Table(
    "known_stores",
    metadata,
    Column("service", Text, primary_key=True),
    Column("id", Text, nullable=False),
    Column("is_own", Boolean, nullable=False),
)
"""This store's random id, and those of the stores that it belongs with."""

changed_settings = Table(
    "changed_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),  # as JSON
    Column("at", BigInteger, nullable=False),
    Column("who", Text, nullable=False),
)
"""Only in the stores of the services that have `LiveSettings`."""
