"""The PostgreSQL hosts that `database_url` lists, and following the one that takes writes."""
