"""The lobby's SQL schema. The tables that change all the time hold only what is live, so that they stay small."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

from tapete_runtime.db.schema import BYTEWISE_TEXT
from tapete_runtime.first_revision import required

metadata = MetaData()


def _id() -> Column[str]:
    return Column("id", Text, primary_key=True)


def index_where_set(table: str, column: str, *keys: str) -> Index:
    """Of the rows in which `column` is not null. It is the key too, unless others are given."""
    is_set = text(f"{column} IS NOT NULL")
    return Index(f"ix_{table}_{column}", *keys or [column], postgresql_where=is_set, sqlite_where=is_set)


def _ticket_columns() -> list[Column[Any]]:
    return [
        _id(),
        *required(Text, "player", "request", "game", "options", "partner", "seed_hash", "queue"),
        *required(Text, "requeued_from", "table_id", "reason"),
        *required(BigInteger, "stake", "entry", "created_at", "queued_at", "attended_until"),
        *required(BigInteger, "starts_at", "due_at"),
        *required(Integer, "seats", "bots", "bot_seats", "stage", "seat", "table_size", "version"),
        Column("rules", Integer, nullable=False, server_default="1"),
    ]


players = Table(
    "players",
    metadata,
    _id(),
    Column("secret_hash", Text),
    Column("subject_hash", Text),
    *required(Text, "name"),
    *required(BigInteger, "created_at", "match_number"),
    *required(Boolean, "has_wallet", "suspended", "deleted"),
    Column("secret_mark", Text, index=True),
    Column("subject_mark", Text, index=True),
    Column("bar_version", BigInteger, nullable=False, server_default="0"),
    Column("dodged_at", Text, nullable=False, server_default=""),
    Column("version", BigInteger, nullable=False, server_default="0"),
    Column("folded_name", BYTEWISE_TEXT, nullable=False, server_default=""),
    Column("suspended_until", BigInteger),
    Index("ix_players_folded_name", "folded_name", "id"),
    Index("ix_players_created_at", "created_at", "id"),
    index_where_set("players", "suspended_until"),
    Index("ix_players_secret_hash", "secret_hash", unique=True),
    Index("ix_players_subject_hash", "subject_hash", unique=True),
)

mark_key = Table("mark_key", metadata, *required(Text, "secret"))
"""One row: the key of the credentials' marks. It never changes, or every mark would be lost."""

bar_changes = Table("bar_changes", metadata, _id())
"""The players whose suspension, reinstatement or deletion has yet to reach the leaderboards and the wallet."""

bar_list = Table(
    "bar_list",
    metadata,
    _id(),
    *required(BigInteger, "position", "due_at"),
    *required(Boolean, "suspended", "deleted"),
    Index("ix_bar_list_position", "position"),
    Index("ix_bar_list_due_at", "due_at"),
)
"""Each player's last change of bar, which every process asks for. It is kept while a token of theirs may work."""

blocks = Table(
    "blocks", metadata, Column("player", Text, primary_key=True), Column("other", Text, primary_key=True)
)

allowances = Table(
    "allowances",
    metadata,
    _id(),
    *required(BigInteger, "used", "due_at"),
    Index("ix_allowances_due_at", "due_at"),
)

paused_games = Table("paused_games", metadata, _id())
"""With a row for `MAINTENANCE` while that lasts."""

tickets = Table(
    "tickets",
    metadata,
    *_ticket_columns(),
    Index("ix_tickets_player", "player", unique=True),
    Index("ix_tickets_queue", "stage", "queue"),
    Index("ix_tickets_due_at", "stage", "due_at"),
    Index("ix_tickets_table_id", "table_id"),
)

closed_tickets = Table(
    "closed_tickets",
    metadata,
    *_ticket_columns(),
    Index("ix_closed_tickets_request", "request", unique=True),
    Index("ix_closed_tickets_due_at", "due_at"),
    Index("ix_closed_tickets_table_id", "table_id"),
)

invitations = Table(
    "invitations",
    metadata,
    _id(),
    *required(Text, "host", "game", "options", "table_id"),
    *required(Integer, "seats", "bot_seats"),
    *required(Boolean, "waits_for_start", "started_short", "closed"),
    *required(BigInteger, "stake", "due_at", "version", "changed_at"),
    Index("ix_invitations_due_at", "due_at"),
    Index("ix_invitations_changed_at", "changed_at"),
)

places = Table(
    "places",
    metadata,
    _id(),
    *required(Text, "invitation", "player", "partner"),
    *required(Integer, "standing", "fewest_seats"),
    *required(BigInteger, "came_at"),
    Column("seat", Integer),
    Index("ix_places_invitation", "invitation"),
    Index("ix_places_player", "player"),
)

tournaments = Table(
    "tournaments",
    metadata,
    _id(),
    *required(Text, "game", "opened", "secret", "reason"),
    *required(Integer, "state", "entrants"),
    *required(BigInteger, "starts_at", "ended_at", "seq", "calls_from", "due_at", "version", "changed_at"),
    Index("ix_tournaments_order", "ended_at", "starts_at", "id"),
    Index("ix_tournaments_due_at", "due_at"),
    Index("ix_tournaments_changed_at", "changed_at"),
)

releases = Table("releases", metadata, _id())
"""The holds that the wallet has yet to give back."""

planned_tables = Table(
    "planned_tables",
    metadata,
    _id(),
    *required(Text, "game"),
    *required(LargeBinary, "plan"),
    *required(Integer, "progress"),
    *required(Boolean, "private", "stalled"),
    *required(BigInteger, "decided_at", "due_at"),
    Column("queue", Text, nullable=False, server_default=""),
    Index("ix_planned_tables_newest", "progress", "decided_at", "id"),
    Index("ix_planned_tables_game", "game", "progress", "decided_at", "id"),
)

feed = Table(
    "feed",
    metadata,
    Column("position", BigInteger, primary_key=True, autoincrement=False),
    *required(Text, "key"),
    *required(LargeBinary, "event"),
    Index("ix_feed_key", "key", unique=True),
)
"""Every result, once, as a `DomainEvent`. The tables below are made from it."""

unsettled = Table("unsettled", metadata, _id(), *required(BigInteger, "ended_at"))

cursors = Table("cursors", metadata, _id(), *required(BigInteger, "position", "whole_at"))

history = Table(
    "history",
    metadata,
    Column("player", Text, primary_key=True),
    Column("ended_at", BigInteger, primary_key=True),
    Column("table_id", Text, primary_key=True),
    *required(BigInteger, "position"),
)

prizes = Table(
    "prizes",
    metadata,
    Column("table_id", Text, primary_key=True),
    Column("player", Text, primary_key=True),
    Column("position", BigInteger, primary_key=True),
    *required(BigInteger, "amount"),
)

public_matches = Table("public_matches", metadata, _id(), *required(BigInteger, "finished"))

statistics = Table(
    "statistics",
    metadata,
    _id(),
    *required(BigInteger, "played", "won", "abandoned", "with_bots", "staked", "paid", "jackpots"),
    Column("best_score", BigInteger),
    Column("forfeits", BigInteger, nullable=False, server_default="0"),
)

ratings = Table(
    "ratings", metadata, _id(), *required(Double, "mu", "sigma"), *required(BigInteger, "matches")
)

standings = Table(
    "standings",
    metadata,
    _id(),
    *required(Text, "board", "player"),
    *required(BigInteger, "negated", "reached_at"),
    Index("ix_standings_order", "board", "negated", "reached_at", "player"),
    Index("ix_standings_player", "player"),
)

value_counts = Table(
    "rungs",
    metadata,
    _id(),
    *required(Text, "board"),
    *required(BigInteger, "negated", "players"),
    Index("ix_rungs_order", "board", "negated"),
)
"""How many players of a board have each value, so that a rank is a short sum however many are ahead."""
