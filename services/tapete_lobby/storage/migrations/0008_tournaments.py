"""Ratings and tournaments."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, Text

from tapete_runtime.first_revision import required
from tapete_runtime.second_revision import create_index_where_set

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "ratings",
        Column("id", Text, primary_key=True),
        *required(Double, "mu", "sigma"),
        *required(BigInteger, "matches"),
    )
    op.create_table(
        "tournaments",
        Column("id", Text, primary_key=True),
        *required(Text, "game", "opened", "secret", "reason"),
        *required(Integer, "state", "entrants"),
        *required(
            BigInteger, "starts_at", "ended_at", "seq", "calls_from", "due_at", "version", "changed_at"
        ),
    )
    op.create_index("ix_tournaments_order", "tournaments", ["ended_at", "starts_at", "id"])
    op.create_index("ix_tournaments_due_at", "tournaments", ["due_at"])
    op.create_index("ix_tournaments_changed_at", "tournaments", ["changed_at"])
    op.create_table(
        "tournament_steps",
        Column("tournament", Text, primary_key=True),
        Column("seq", BigInteger, primary_key=True, autoincrement=False),
        *required(Text, "step"),
        Column("unsent_at", BigInteger),
    )
    create_index_where_set("tournament_steps", "unsent_at", "tournament", "seq")
    op.create_table(
        "entries",
        Column("id", Text, primary_key=True),
        *required(Text, "tournament", "player", "hold"),
        Column("unpaid_at", BigInteger),
    )
    op.create_index("ix_entries_player", "entries", ["player"])
    create_index_where_set("entries", "unpaid_at", "unpaid_at")
    op.create_table(
        "schedules",
        Column("id", Text, primary_key=True),
        *required(Text, "terms", "who", "why", "latest"),
        *required(BigInteger, "every_ms"),
        *required(Boolean, "stopped"),
    )
