"""Which shard a table is in, and one replica's lease on it."""

import zlib
from dataclasses import dataclass

from tapete_rpc.errors import TapeteError, unavailable

SHARDS = 64
"""Stored with every match, so it never changes. It is also the most replicas that can share the work."""


def shard_of(table: str) -> int:
    return zlib.crc32(table.encode()) % SHARDS


@dataclass(eq=False)
class ShardLease:
    """One replica's ownership of a shard, under one epoch."""

    shard: int
    epoch: int
    is_serving: bool = False
    """Its matches are loaded, and it takes new entries."""
    is_over: bool = False
    """Nothing more is written or confirmed under it."""


def table_moving() -> TapeteError:
    return unavailable("TABLE_MOVING", "The table is moving to another server. Resume it.", 0.05)
