"""Table chat and reports."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

from tapete_runtime.first_revision import required

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _add_chat()
    _add_reports()


def _add_chat() -> None:
    op.create_table(
        "chats", Column("id", Text, primary_key=True), *required(BigInteger, "version", "changed_at")
    )
    op.create_index("ix_chats_changed_at", "chats", ["changed_at"])
    op.create_table(
        "chat_messages",
        Column("table_id", Text, primary_key=True),
        Column("position", BigInteger, primary_key=True, autoincrement=False),
        *required(Text, "player", "request", "text"),
        *required(Integer, "phrase"),
        *required(BigInteger, "sent_at"),
    )
    op.create_index(
        "ix_chat_messages_request", "chat_messages", ["player", "table_id", "request"], unique=True
    )
    op.create_index("ix_chat_messages_sent_at", "chat_messages", ["sent_at"])
    op.create_table(
        "mutes", Column("player", Text, primary_key=True), Column("other", Text, primary_key=True)
    )
    op.create_index("ix_mutes_other", "mutes", ["other"])


def _add_reports() -> None:
    op.create_table(
        "reports",
        Column("id", Text, primary_key=True),
        *required(Text, "reporter", "player", "name", "table_id", "comment", "closed_by", "why"),
        *required(Integer, "reason", "state"),
        *required(BigInteger, "created_at"),
        Column("closed_at", BigInteger),
    )
    op.create_index("ix_reports_reporter", "reports", ["reporter", "player", "table_id"], unique=True)
    op.create_index("ix_reports_player", "reports", ["player", "created_at", "id"])
    op.create_index("ix_reports_state", "reports", ["state", "created_at", "id"])
    op.create_index("ix_reports_created_at", "reports", ["created_at", "id"])
    op.create_index("ix_reports_closed_at", "reports", ["closed_at"])
    op.create_table(
        "report_quotes",
        Column("report", Text, primary_key=True),
        Column("position", BigInteger, primary_key=True, autoincrement=False),
        *required(Text, "player", "text"),
        *required(Integer, "phrase"),
        *required(BigInteger, "sent_at"),
        Column("closed_at", BigInteger),
    )
    op.create_index("ix_report_quotes_player", "report_quotes", ["player"])
    op.create_index("ix_report_quotes_closed_at", "report_quotes", ["closed_at"])
