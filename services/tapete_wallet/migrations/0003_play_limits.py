"""The limits that players set on their own play."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import required

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table("play_limits", sa.Column("id", sa.Text, primary_key=True), *required(sa.Text, "state"))
    op.add_column("accounts", sa.Column("limits_id", sa.Text))
    has_limits = sa.text("limits_id IS NOT NULL")
    op.create_index(
        "ix_accounts_limits_id",
        "accounts",
        ["limits_id"],
        postgresql_where=has_limits,
        sqlite_where=has_limits,
    )
