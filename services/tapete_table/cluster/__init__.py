"""Sharing the shards between replicas, and passing a call to the one that owns its table."""
