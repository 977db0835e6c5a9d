"""The terms of grants, and the players who get none."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import forbid_changes, required
from tapete_runtime.second_revision import extend_shared_tables

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    extend_shared_tables()
    op.create_table(
        "terms",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(sa.BigInteger, "at", "since", "starting_grant", "daily_grant"),
        *required(sa.Text, "who", "why"),
    )
    forbid_changes("terms")
    op.create_table(
        "bars",
        sa.Column("player", sa.Text, primary_key=True),
        *required(sa.Boolean, "barred"),
        *required(sa.BigInteger, "version"),
    )
