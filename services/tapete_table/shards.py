"""One replica's lease on a shard."""

from dataclasses import dataclass

from tapete_rpc.errors import TapeteError, unavailable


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
