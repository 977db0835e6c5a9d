"""Refunds, the totals of each day, settings that change without a restart, and finding the staff's transfers."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import required
from tapete_runtime.second_revision import create_changed_settings

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    by_staff = sa.text("kind IN ('credit', 'debit', 'refund')")
    op.create_index(
        "ix_transfers_by_staff",
        "transfers",
        ["at", "position"],
        postgresql_where=by_staff,
        sqlite_where=by_staff,
    )
    op.create_table(
        "refunders", sa.Column("who", sa.Text, primary_key=True), *required(sa.BigInteger, "day", "coins")
    )
    op.create_table(
        "day_totals",
        sa.Column("day", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("account", sa.Text, primary_key=True),
        *required(sa.BigInteger, "amount"),
    )
    op.create_table("totalled", *required(sa.BigInteger, "position"))
    op.execute("INSERT INTO totalled VALUES (0)")
    create_changed_settings()
