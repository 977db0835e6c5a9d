"""Players' notifications."""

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
    )
    op.create_index("ix_inboxes_changed_at", "inboxes", ["changed_at"])
    op.create_table(
        "notifications",
        Column("player", Text, primary_key=True),
        Column("slot", Integer, primary_key=True, autoincrement=False),
        *required(BigInteger, "position", "created_at"),
        Column("sender", Text),
        *required(LargeBinary, "body"),
    )
    op.create_index("ix_notifications_created_at", "notifications", ["created_at"])
    some = text("sender IS NOT NULL")
    op.create_index(
        "ix_notifications_sender", "notifications", ["sender"], postgresql_where=some, sqlite_where=some
    )
