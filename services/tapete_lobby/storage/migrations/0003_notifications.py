"""Players' notifications, and the operator's announcements."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text, text

from tapete_runtime.first_revision import required

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "inboxes",
        Column("id", Text, primary_key=True),
        *required(BigInteger, "last", "read_up_to", "version", "changed_at"),
        *required(BigInteger, "personal", "official", "routine", "requests", "announced"),
        Column("closed_at", BigInteger),
    )
    op.create_index("ix_inboxes_changed_at", "inboxes", ["changed_at"])
    op.create_table(
        "notifications",
        Column("player", Text, primary_key=True),
        Column("slot", Integer, primary_key=True, autoincrement=False),
        *required(BigInteger, "position", "created_at"),
        Column("sender", Text),
        Column("announcement", BigInteger),
        *required(LargeBinary, "body"),
    )
    op.create_index("ix_notifications_created_at", "notifications", ["created_at"])
    for table, column in (("inboxes", "closed_at"), ("notifications", "sender")):
        is_set = text(f"{column} IS NOT NULL")
        op.create_index(f"ix_{table}_{column}", table, [column], postgresql_where=is_set, sqlite_where=is_set)
    op.create_table(
        "announcements",
        Column("id", Text, primary_key=True),
        *required(BigInteger, "number", "created_at", "lasts_ms", "expires_at"),
        *required(Text, "text"),
    )
    op.create_index("ix_announcements_number", "announcements", ["number"], unique=True)
    op.create_index("ix_announcements_expires_at", "announcements", ["expires_at"])
    op.create_table(
        "told_credits", Column("id", Text, primary_key=True), *required(BigInteger, "credited_at")
    )
    op.create_index("ix_told_credits_credited_at", "told_credits", ["credited_at"])
