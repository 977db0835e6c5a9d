"""The SQL tables of notifications."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text

from tapete_lobby.storage.schema import index_where_set, metadata
from tapete_runtime.first_revision import required

inboxes = Table(
    "inboxes",
    metadata,
    Column("id", Text, primary_key=True),
    *required(BigInteger, "last", "read_up_to", "version", "changed_at"),
    *required(BigInteger, "personal", "official", "routine", "requests", "announced"),
    Column("closed_at", BigInteger),
    Index("ix_inboxes_changed_at", "changed_at"),
    index_where_set("inboxes", "closed_at"),
)
"""By player. `Inbox` describes the columns."""

notifications = Table(
    "notifications",
    metadata,
    Column("player", Text, primary_key=True),
    Column("slot", Integer, primary_key=True, autoincrement=False),
    *required(BigInteger, "position", "created_at"),
    Column("sender", Text),
    Column("announcement", BigInteger),
    *required(LargeBinary, "body"),
    Index("ix_notifications_created_at", "created_at"),
    index_where_set("notifications", "sender"),
)
"""A player has a fixed number of slots. An announcement is here only as its number, so withdrawing it is one write."""

announcements = Table(
    "announcements",
    metadata,
    Column("id", Text, primary_key=True),
    *required(BigInteger, "number", "created_at", "lasts_ms", "expires_at"),
    *required(Text, "text"),
    Index("ix_announcements_number", "number", unique=True),
    Index("ix_announcements_expires_at", "expires_at"),
)

told_credits = Table(
    "told_credits",
    metadata,
    Column("id", Text, primary_key=True),
    *required(BigInteger, "credited_at"),
    Index("ix_told_credits_credited_at", "credited_at"),
)
"""The wallet's events of credits that have been taken. They are not in the feed, which stops other events' repeats."""
