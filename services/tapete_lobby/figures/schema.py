"""The SQL tables of the figures, which are all made from the feed."""

from sqlalchemy import BigInteger, Column, Index, Table, Text

from tapete_lobby.storage.schema import index_where_set, metadata
from tapete_runtime.first_revision import required

CURSOR = "figures"

game_totals = Table(
    "game_totals",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "day", "game"),
    *required(BigInteger, "players", "matches", "stakes", "prizes", "forfeits", "to_pools", "rake"),
    Index("ix_game_totals_day", "day"),
)

player_totals = Table(
    "player_totals",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "board"),
    *required(BigInteger, "matches", "net"),
    Index("ix_player_totals_order", "board", "net"),
)

pairs = Table(
    "pairs",
    metadata,
    Column("id", Text, primary_key=True),
    *required(Text, "giver", "taker"),
    *required(BigInteger, "matches", "private_matches", "given", "given_back", "last_at"),
    Column("suspect_coins", BigInteger),
    Index("ix_pairs_giver", "giver"),
    Index("ix_pairs_taker", "taker"),
    index_where_set("pairs", "suspect_coins", "suspect_coins", "id"),
)
