"""Friends and presence."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text, false

from tapete_runtime.first_revision import required

revision = "0004"
down_revision = "0003"


def _key(*names: str) -> list[Column[str]]:
    return [Column(name, Text, primary_key=True) for name in names]


def upgrade() -> None:
    op.create_table(
        "friendships",
        *_key("player", "other"),
        *required(Integer, "state"),
        *required(BigInteger, "since", "asked_at"),
        Column("due_at", BigInteger),
    )
    op.create_index("ix_friendships_other", "friendships", ["other"])
    op.create_index("ix_friendships_due_at", "friendships", ["due_at"])
    op.create_table("friend_codes", *_key("id"), *required(Text, "code"))
    op.create_index("ix_friend_codes_code", "friend_codes", ["code"], unique=True)
    op.create_table(
        "presences",
        *_key("id"),
        Column("hidden", Boolean, nullable=False, server_default=false()),
        *(
            Column(name, BigInteger, nullable=False, server_default="0")
            for name in ("version", "list_version", "changed_at")
        ),
    )
    op.create_index("ix_presences_changed_at", "presences", ["changed_at"])
    op.create_table("presence_replicas", *_key("id"), *required(BigInteger, "alive_until"))
    op.create_table("online_players", *_key("player", "replica"))
