"""The SQL tables of chat."""

from sqlalchemy import BigInteger, Column, Index, Integer, Table, Text

from tapete_lobby.storage.schema import metadata
from tapete_runtime.first_revision import required

chats = Table(
    "chats",
    metadata,
    Column("id", Text, primary_key=True),
    *required(BigInteger, "version", "changed_at"),
    Index("ix_chats_changed_at", "changed_at"),
)
"""By table. The version is the position of its last message."""

chat_messages = Table(
    "chat_messages",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    *required(Text, "player", "request", "text"),
    *required(Integer, "phrase"),
    *required(BigInteger, "sent_at"),
    Index("ix_chat_messages_request", "player", "table_id", "request", unique=True),
    Index("ix_chat_messages_sent_at", "sent_at"),
)

mutes = Table(
    "mutes",
    metadata,
    Column("player", Text, primary_key=True),
    Column("other", Text, primary_key=True),
    Index("ix_mutes_other", "other"),
)
