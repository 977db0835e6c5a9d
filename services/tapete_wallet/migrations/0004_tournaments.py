"""Rewards, top-ups and tournaments."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import forbid_changes, required

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for name in ("reward", "rewards_per_day", "top_up", "broke_below", "top_up_every_ms"):
        op.add_column("terms", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("accounts", sa.Column("entered", sa.BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "received",
        sa.Column("player", sa.Text, primary_key=True),
        *required(sa.BigInteger, "day", "rewarded", "topped_up_at"),
    )
    op.create_table(
        "tournaments",
        sa.Column("id", sa.Text, primary_key=True),
        *required(sa.BigInteger, "seq", "entry", "added", "closed"),
    )
    op.create_index("ix_tournaments_closed", "tournaments", ["closed"])
    op.create_table(
        "tournament_steps",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(sa.Text, "tournament", "step"),
        *required(sa.BigInteger, "seq", "at"),
    )
    op.create_index("ix_tournament_steps_tournament", "tournament_steps", ["tournament", "position"])
    forbid_changes("tournament_steps")
    op.create_table(
        "entries",
        sa.Column("hold", sa.Text, primary_key=True),
        *required(sa.Text, "tournament", "player"),
        *required(sa.BigInteger, "amount", "at", "paid", "closed_at"),
    )
    op.create_index("ix_entries_tournament", "entries", ["tournament", "closed_at"])
