"""Alembic's entry point for every service. `tapete_runtime.db.migrate` gives it an open transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
