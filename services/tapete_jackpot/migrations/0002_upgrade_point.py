"""The point at which the upgrade is finished, each period's format, and the tallies' earlier states."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.second_revision import extend_shared_tables

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    extend_shared_tables()
    op.create_table(
        "earlier_tallies",
        sa.Column("player", sa.Text, primary_key=True),
        sa.Column("period", sa.BigInteger, primary_key=True),
        sa.Column("record", sa.Text, nullable=False),
    )
    collation = ' COLLATE "C"' if op.get_bind().dialect.name == "postgresql" else ""
    op.execute(f"CREATE INDEX ix_tallies_bytewise ON tallies (player{collation})")
