"""The journal, pools and streaks."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import create_shared_tables, forbid_changes, required

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_shared_tables()
    op.create_table(
        "journal",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(sa.Text, "key", "record"),
        sa.Column("caused_at", sa.BigInteger),
        sa.Column("moved_at", sa.BigInteger),
    )
    op.create_index("ix_journal_key", "journal", ["key"], unique=True)
    moves = sa.text("moved_at IS NOT NULL")
    op.create_index(
        "ix_journal_moved_at", "journal", ["moved_at"], postgresql_where=moves, sqlite_where=moves
    )
    forbid_changes("journal")
    op.create_table(
        "pools", sa.Column("pool", sa.Text, primary_key=True), *required(sa.Text, "record", "configured")
    )
    op.create_table(
        "tallies", sa.Column("player", sa.Text, primary_key=True), *required(sa.Text, "record", "waiting")
    )
    op.create_table("waiting", sa.Column("table_id", sa.Text, primary_key=True), *required(sa.Text, "record"))
    op.create_table(
        "carried",
        sa.Column("period", sa.BigInteger, primary_key=True),
        sa.Column("name", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
        *required(sa.Text, "record"),
    )
