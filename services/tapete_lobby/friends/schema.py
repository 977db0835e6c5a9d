"""The SQL tables of friends and presence."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, Table, Text, false

from tapete_lobby.storage.schema import metadata
from tapete_runtime.first_revision import required

friendships = Table(
    "friendships",
    metadata,
    Column("player", Text, primary_key=True),
    Column("other", Text, primary_key=True),
    *required(Integer, "state"),
    *required(BigInteger, "since", "asked_at"),
    Column("due_at", BigInteger),
    Index("ix_friendships_other", "other"),
    Index("ix_friendships_due_at", "due_at"),
)
"""What `other` is to `player`, so a pair has a row each way. Changing either needs both players' scopes."""

friend_codes = Table(
    "friend_codes",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "code"),
    Index("ix_friend_codes_code", "code", unique=True),
)

presences = Table(
    "presences",
    metadata,
    Column("id", Text, primary_key=True),
    Column("hidden", Boolean, nullable=False, server_default=false()),
    Column("version", BigInteger, nullable=False, server_default="0"),
    Column("list_version", BigInteger, nullable=False, server_default="0"),
    Column("changed_at", BigInteger, nullable=False, server_default="0"),
    Index("ix_presences_changed_at", "changed_at"),
)
"""A player has a row from their first friend request, sent or received, or once they hide.

`version` rises when their presence or their list may have changed, and `list_version` when their list has.
"""

presence_replicas = Table(
    "presence_replicas", metadata, Column("id", Text, primary_key=True), *required(BigInteger, "alive_until")
)

online_players = Table(
    "online_players",
    metadata,
    Column("player", Text, primary_key=True),
    Column("replica", Text, primary_key=True),
)
