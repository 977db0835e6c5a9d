"""The public log."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.db.schema import BYTEWISE_TEXT
from tapete_runtime.first_revision import forbid_changes, required

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "unlogged", *required(BYTEWISE_TEXT, "kind", "table_id"), sa.PrimaryKeyConstraint("kind", "table_id")
    )
    op.create_table(
        "trees",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        *required(sa.Text, "origin"),
        *required(sa.BigInteger, "first", "size"),
        *required(sa.Boolean, "is_public"),
        *required(sa.BigInteger, "ledger", "jackpots"),
    )
    op.create_table(
        "leaves",
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(BYTEWISE_TEXT, "subject"),
        *required(sa.Text, "record"),
    )
    op.create_index("ix_leaves_subject", "leaves", ["subject"])
    forbid_changes("leaves")
    op.create_table("tiles", sa.Column("id", sa.Text, primary_key=True), *required(sa.LargeBinary, "hashes"))
    op.create_table(
        "cosignatures",
        *required(sa.Integer, "tree"),
        *required(sa.Text, "witness", "line"),
        *required(sa.BigInteger, "size"),
        sa.PrimaryKeyConstraint("tree", "witness", "size"),
    )
