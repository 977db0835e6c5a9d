"""The SQL tables of reports."""

from sqlalchemy import BigInteger, Column, Index, Integer, Table, Text

from tapete_lobby.storage.schema import metadata
from tapete_runtime.first_revision import required

reports = Table(
    "reports",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "reporter", "player", "name", "table_id", "comment", "closed_by", "why"),
    *required(Integer, "reason", "state"),
    *required(BigInteger, "created_at"),
    Column("closed_at", BigInteger),
    Index("ix_reports_reporter", "reporter", "player", "table_id", unique=True),
    Index("ix_reports_player", "player", "created_at", "id"),
    Index("ix_reports_state", "state", "created_at", "id"),
    Index("ix_reports_created_at", "created_at", "id"),
    Index("ix_reports_closed_at", "closed_at"),
)

report_quotes = Table(
    "report_quotes",
    metadata,
    Column("report", Text, primary_key=True),
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    *required(Text, "player", "text"),
    *required(Integer, "phrase"),
    *required(BigInteger, "sent_at"),
    Column("closed_at", BigInteger),
    Index("ix_report_quotes_player", "player"),
    Index("ix_report_quotes_closed_at", "closed_at"),
)
"""A report's copy of the chat. `closed_at` is the report's, so that the two expire together."""
