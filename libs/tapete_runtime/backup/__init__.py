"""What is done to all four stores at once: backups, restores, and giving each its PostgreSQL role."""
