"""Players, tickets, planned tables, and the records made from results."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text

from tapete_runtime.first_revision import create_shared_tables, forbid_changes, required

revision = "0001"
down_revision = None


def upgrade() -> None:
    create_shared_tables()
    _create_players()
    _create_tickets()
    _create_records()


def _create_players() -> None:
    _create(
        "players",
        *(Column(name, Text) for name in ("secret_hash", "subject_hash")),
        *required(Text, "name"),
        *required(BigInteger, "created_at", "match_number"),
        *required(Boolean, "has_wallet", "suspended", "deleted"),
    )
    _index("players", "secret_hash", unique=True)
    _index("players", "subject_hash", unique=True)
    op.create_table("blocks", *_key(player=Text, other=Text))
    _create("allowances", *required(BigInteger, "used", "due_at"))
    _index("allowances", "due_at")


def _create_tickets() -> None:
    for table in ("tickets", "closed_tickets"):
        _create(
            table,
            *required(Text, "player", "request", "game", "options", "partner", "seed_hash", "queue"),
            *required(Text, "requeued_from", "table_id", "reason"),
            *required(BigInteger, "stake", "entry", "created_at", "queued_at", "attended_until"),
            *required(BigInteger, "starts_at", "due_at"),
            *required(Integer, "seats", "bots", "bot_seats", "stage", "seat", "table_size", "version"),
        )
        _index(table, "table_id")
    _index("tickets", "player", unique=True)
    _index("tickets", "queue", "stage", "queue")
    _index("tickets", "due_at", "stage", "due_at")
    _index("closed_tickets", "request", unique=True)
    _index("closed_tickets", "due_at")
    _create("releases")
    _create("paused_games")
    _create(
        "planned_tables",
        *required(Text, "game"),
        *required(LargeBinary, "plan"),
        *required(Integer, "progress"),
        *required(Boolean, "private", "stalled"),
        *required(BigInteger, "decided_at", "due_at"),
    )
    _index("planned_tables", "newest", "progress", "decided_at", "id")
    _index("planned_tables", "game", "game", "progress", "decided_at", "id")


def _create_records() -> None:
    op.create_table(
        "feed", *_key(position=BigInteger), *required(Text, "key"), *required(LargeBinary, "event")
    )
    _index("feed", "key", unique=True)
    forbid_changes("feed")
    _create("unsettled", *required(BigInteger, "ended_at"))
    _create("cursors", *required(BigInteger, "position", "whole_at"))
    op.execute(
        "INSERT INTO cursors (id, position, whole_at) VALUES ('history', 0, 0), ('leaderboards', 0, 0)"
    )
    op.create_table(
        "history", *_key(player=Text, ended_at=BigInteger, table_id=Text), *required(BigInteger, "position")
    )
    op.create_table(
        "prizes", *_key(table_id=Text, player=Text, position=BigInteger), *required(BigInteger, "amount")
    )
    _create(
        "statistics",
        *required(BigInteger, "played", "won", "abandoned", "with_bots", "staked", "paid", "jackpots"),
        Column("best_score", BigInteger),
    )
    _create("standings", *required(Text, "board", "player"), *required(BigInteger, "negated", "reached_at"))
    _index("standings", "order", "board", "negated", "reached_at", "player")
    _create("rungs", *required(Text, "board"), *required(BigInteger, "negated", "players"))
    _index("rungs", "order", "board", "negated")


def _create(table: str, *columns: Column[Any]) -> None:
    op.create_table(table, *_key(id=Text), *columns)


def _key(**kinds: Any) -> list[Column[Any]]:
    return [Column(name, kind, primary_key=True, autoincrement=False) for name, kind in kinds.items()]


def _index(table: str, name: str, *columns: str, unique: bool = False) -> None:
    """With no columns given, `name` is the column."""
    op.create_index(f"ix_{table}_{name}", table, list(columns or [name]), unique=unique)
