"""The SQL tables of notifications."""

from sqlalchemy import BigInteger, Column, Index, Integer, LargeBinary, Table, Text, text

from tapete_lobby.storage.schema import metadata
from tapete_runtime.first_revision import required

inboxes = Table(
    "inboxes",
    metadata,
    Column("id", Text, primary_key=True),
    *required(BigInteger, "last", "read_up_to", "version", "changed_at"),
    Index("ix_inboxes_changed_at", "changed_at"),
)
"""By player: the positions of their last notification, and of the last that they have read."""

_IS_FROM_A_PLAYER = text("sender IS NOT NULL")

notifications = Table(
    "notifications",
    metadata,
    Column("player", Text, primary_key=True),
    Column("slot", Integer, primary_key=True, autoincrement=False),
    *required(BigInteger, "position", "created_at"),
    Column("sender", Text),
    *required(LargeBinary, "body"),
    Index("ix_notifications_created_at", "created_at"),
    Index(
        "ix_notifications_sender",
        "sender",
        postgresql_where=_IS_FROM_A_PLAYER,
        sqlite_where=_IS_FROM_A_PLAYER,
    ),
)
"""A player has a fixed number of slots, and a new notification takes that of the oldest."""
