"""The table service's SQL: writing, reading and exporting logs, and the shards' leases."""
