"""Which shard a table is in. A table replica owns whole shards."""

import zlib

SHARDS = 64
"""Stored with every match, so it never changes. It is also the most replicas that can share the work."""


def shard_of(table: str) -> int:
    return zlib.crc32(table.encode()) % SHARDS
