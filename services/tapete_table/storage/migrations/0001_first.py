"""Logs, matches and leases."""

import sqlalchemy as sa
from alembic import op

from tapete_runtime.first_revision import create_shared_tables, forbid_changes, required
from tapete_runtime.tables import BYTEWISE_TEXT

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_shared_tables()
    op.create_table(
        "entries",
        *required(sa.BigInteger, "at", "deadline"),
        *required(sa.Integer, "seq", "seat"),
        *required(BYTEWISE_TEXT, "table_id"),
        *required(sa.Text, "kind", "data", "hash", "action_id"),
        sa.PrimaryKeyConstraint("table_id", "seq"),
    )
    forbid_changes("entries")
    op.create_table(
        "matches",
        *required(sa.BigInteger, "opened_at", "ended_at", "period"),
        *required(sa.Integer, "shard"),
        *required(BYTEWISE_TEXT, "id"),
        *required(sa.Text, "game", "seal"),
        *required(sa.LargeBinary, "secret"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_matches_ended_at", "matches", ["ended_at", "id"])
    op.create_index("ix_matches_period", "matches", ["period", "id"])
    op.create_table(
        "live_at_cut",
        *required(sa.BigInteger, "period"),
        *required(BYTEWISE_TEXT, "table_id"),
        sa.PrimaryKeyConstraint("period", "table_id"),
    )
    shards = op.create_table(
        "shards",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        *required(sa.BigInteger, "epoch"),
        *required(sa.Text, "owner"),
    )
    op.bulk_insert(shards, [{"id": shard, "epoch": 0, "owner": ""} for shard in range(64)])
    op.create_table(
        "replicas",
        *required(sa.Text, "id", "address"),
        *required(sa.BigInteger, "expires_at"),
        sa.PrimaryKeyConstraint("id"),
    )
