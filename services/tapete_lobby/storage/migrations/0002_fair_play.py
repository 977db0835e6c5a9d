"""Credentials that outlive an account, bars, dodges, forfeits, the rules that a client knows, and locks by scope."""

import secrets

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, Text, text

from tapete_runtime.first_revision import required
from tapete_runtime.second_revision import add_column, extend_shared_tables

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    extend_shared_tables()
    for mark in ("secret_mark", "subject_mark"):
        op.add_column("players", Column(mark, Text))
        op.create_index(f"ix_players_{mark}", "players", [mark])
    add_column("players", "bar_version", BigInteger, "0")
    add_column("players", "dodged_at", Text, "")
    add_column("players", "version", BigInteger, "0")
    add_column("planned_tables", "queue", Text, "")
    for tickets in ("tickets", "closed_tickets"):
        add_column(tickets, "rules", Integer, "1")
    add_column("statistics", "forfeits", BigInteger, "0")
    op.create_index("ix_standings_player", "standings", ["player"])

    op.create_table("mark_key", *required(Text, "secret"))
    op.execute(
        text("INSERT INTO mark_key (secret) VALUES (:secret)").bindparams(secret=secrets.token_hex(32))
    )
    op.create_table("bar_changes", Column("id", Text, primary_key=True))
    op.execute("INSERT INTO bar_changes (id) SELECT id FROM players WHERE suspended OR deleted")
    op.create_table(
        "bar_list",
        Column("id", Text, primary_key=True),
        *required(BigInteger, "position", "due_at"),
        *required(Boolean, "suspended", "deleted"),
    )
    for column in ("position", "due_at"):
        op.create_index(f"ix_bar_list_{column}", "bar_list", [column])
    op.create_table("public_matches", Column("id", Text, primary_key=True), *required(BigInteger, "finished"))
    op.execute("INSERT INTO cursors (id, position, whole_at) VALUES ('public_matches', 0, 0)")
