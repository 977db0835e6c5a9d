"""A service's own store on PostgreSQL or SQLite: connections, statements, migrations and the SQL that all share."""
