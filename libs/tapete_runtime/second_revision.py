"""The steps that this release's migrations share. A later change is a migration of its own."""

from typing import Any

import sqlalchemy as sa
from alembic import op


def extend_shared_tables() -> None:
    add_column("periods", "format", sa.Integer, "1")
    add_column("oldest_reader", "finished_at", sa.BigInteger, "0")
    add_column("periods", "passed_on", sa.BigInteger, "0")
    add_column("oldest_reader", "checks", sa.BigInteger, "0")
    op.create_table(
        "known_stores",
        sa.Column("service", sa.Text, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("is_own", sa.Boolean, nullable=False),
    )


def add_column(table: str, name: str, kind: type[sa.types.TypeEngine[Any]], default: str) -> None:
    """With a default, which the rows that replicas of 0.1.0 write will get."""
    op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))


def create_changed_settings() -> None:
    """Only in the services that have such settings."""
    op.create_table(
        "changed_settings",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("who", sa.Text, nullable=False),
    )


def create_index_where_set(table: str, column: str, *keys: str) -> None:
    is_set = sa.text(f"{column} IS NOT NULL")
    op.create_index(f"ix_{table}_{column}", table, keys, postgresql_where=is_set, sqlite_where=is_set)
