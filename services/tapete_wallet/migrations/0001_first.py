"""The ledger."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import create_shared_tables, forbid_changes, required

revision = "0001"
down_revision = None

_NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    create_shared_tables()
    op.create_table(
        "transfers",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("key", _NAME, nullable=False),
        *required(sa.BigInteger, "at", "request", "answer"),
        sa.Column("caused_at", sa.BigInteger),
        *required(sa.Text, "kind", "postings", "holds", "table_id", "who", "why"),
    )
    op.create_index("ix_transfers_key", "transfers", ["key"], unique=True)
    op.create_table(
        "refusals",
        sa.Column("key", _NAME, primary_key=True),
        *required(sa.BigInteger, "request"),
        *required(sa.Text, "error"),
    )
    op.create_table(
        "lines",
        sa.Column("account", _NAME, primary_key=True),
        sa.Column("position", sa.BigInteger, primary_key=True),
        *required(sa.BigInteger, "amount", "balance"),
    )
    op.create_table(
        "accounts",
        sa.Column("account", _NAME, primary_key=True),
        *required(sa.BigInteger, "balance", "held", "position"),
    )
    op.create_table(
        "holds",
        sa.Column("hold", _NAME, primary_key=True),
        *required(sa.BigInteger, "amount", "at", "opened", "closed", "settled"),
        *required(sa.Text, "player", "closed_by", "table_id"),
    )
    op.create_index("ix_holds_settled", "holds", ["settled", "opened"])
    for table in ("transfers", "refusals", "lines"):
        forbid_changes(table)
