"""Finding players, suspensions that end, the staff's tokens, figures, pairs, webhooks and changed settings."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text

from tapete_runtime.db.schema import BYTEWISE_TEXT
from tapete_runtime.first_revision import required
from tapete_runtime.second_revision import create_changed_settings, create_index_where_set

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("players", Column("folded_name", BYTEWISE_TEXT, nullable=False, server_default=""))
    op.add_column("players", Column("suspended_until", BigInteger))
    op.create_index("ix_players_folded_name", "players", ["folded_name", "id"])
    op.create_index("ix_players_created_at", "players", ["created_at", "id"])
    create_index_where_set("players", "suspended_until", "suspended_until")
    op.create_table(
        "staff_tokens",
        Column("id", Text, primary_key=True),
        *required(Text, "name", "role", "added_by", "why"),
        *required(BigInteger, "expires_at", "added_at", "revoked_at", "link_expires_at"),
        *required(Boolean, "is_link"),
        Column("link_hash", Text),
        Column("sealed", LargeBinary),
    )
    op.create_index("ix_staff_tokens_expires_at", "staff_tokens", ["expires_at"])
    create_index_where_set("staff_tokens", "link_hash", "link_hash")
    op.create_table(
        "webhooks",
        Column("id", Text, primary_key=True),
        *required(Text, "problem", "holder"),
        *required(Integer, "failures"),
        *required(BigInteger, "position", "retry_at", "held_until", "version"),
    )
    op.create_table(
        "game_totals",
        Column("id", Text, primary_key=True),
        *required(Text, "day", "game"),
        *required(BigInteger, "players", "matches", "stakes", "prizes", "forfeits", "to_pools", "rake"),
    )
    op.create_index("ix_game_totals_day", "game_totals", ["day"])
    op.create_table(
        "player_totals",
        Column("id", Text, primary_key=True),
        *required(Text, "board"),
        *required(BigInteger, "matches", "net"),
    )
    op.create_index("ix_player_totals_order", "player_totals", ["board", "net"])
    op.create_table(
        "pairs",
        Column("id", Text, primary_key=True),
        *required(Text, "giver", "taker"),
        *required(BigInteger, "matches", "private_matches", "given", "given_back", "last_at"),
        Column("suspect_coins", BigInteger),
    )
    for player in ("giver", "taker"):
        op.create_index(f"ix_pairs_{player}", "pairs", [player])
    create_index_where_set("pairs", "suspect_coins", "suspect_coins", "id")
    op.execute("INSERT INTO cursors (id, position, whole_at) VALUES ('figures', 0, 0)")
    create_changed_settings()
