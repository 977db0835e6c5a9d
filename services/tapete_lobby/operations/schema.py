"""The SQL tables of the staff's tokens and of webhooks."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, Table, Text

from tapete_lobby.storage.schema import index_where_set, metadata
from tapete_runtime.first_revision import required

staff_tokens = Table(
    "staff_tokens",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "name", "role", "added_by", "why"),
    *required(BigInteger, "expires_at", "added_at", "revoked_at", "link_expires_at"),
    *required(Boolean, "is_link"),
    Column("link_hash", Text),
    Column("sealed", LargeBinary),
    Index("ix_staff_tokens_expires_at", "expires_at"),
    index_where_set("staff_tokens", "link_hash"),
)
"""While a link is unused, `sealed` is its token, encrypted under the link's code. So no backup holds a token."""

webhooks = Table(
    "webhooks",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "problem", "holder"),
    *required(Integer, "failures"),
    *required(BigInteger, "position", "retry_at", "held_until", "version"),
)
"""By name. One replica at a time holds a row and sends. An operator's change raises `version`."""
