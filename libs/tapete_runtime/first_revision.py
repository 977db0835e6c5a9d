"""The shared tables as every service's first migration makes them. A later change is a migration of its own."""

from typing import Any

import sqlalchemy as sa


def create_shared_tables() -> None:
    from alembic import op  # slow to import, and the services' schemas need only `required`

    op.create_table(
        "outbox",
        sa.Column("id", sa.Text, primary_key=True),
        *required(sa.Text, "consumer", "error"),
        *required(sa.LargeBinary, "event"),
        *required(sa.BigInteger, "created_at", "due_at"),
        *required(sa.Integer, "sends", "failures"),
        *required(sa.Boolean, "parked"),
    )
    op.create_index("ix_outbox_due_at", "outbox", ["due_at"])
    op.create_table(
        "periods",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(sa.BigInteger, "cut_at", "position", "carry_since"),
        *required(sa.Text, "digest"),
    )
    op.create_table(
        "changes",
        sa.Column("number", sa.BigInteger, primary_key=True, autoincrement=False),
        *required(sa.BigInteger, "at"),
        *required(sa.Text, "who", "action", "target", "why"),
    )
    op.create_table("oldest_reader", *required(sa.Integer, "revision"))
    op.execute("INSERT INTO oldest_reader (revision) VALUES (1)")


def required(
    kind: type[sa.types.TypeEngine[Any]] | sa.types.TypeEngine[Any], *names: str
) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def forbid_changes(table: str) -> None:
    """Make a table append-only."""
    from alembic import op

    if op.get_bind().dialect.name == "sqlite":
        for verb in ("UPDATE", "DELETE"):
            op.execute(
                f"CREATE TRIGGER {table}_no_{verb.lower()} BEFORE {verb} ON {table}"
                f" BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END"
            )
        return
    op.execute(
        "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql"
        " AS $$ BEGIN RAISE EXCEPTION USING MESSAGE = TG_TABLE_NAME || ' is append-only'; END $$"
    )
    op.execute(
        f"CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}"
        " FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
    )
