"""What one test does to a store never reaches the next that is given it."""

from contextlib import closing
from uuid import uuid4

import psycopg
import pytest

from tapete_cli.wiring import service
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.database import Database
from tests.migrated_stores import PostgresSchemas


async def test_a_schema_is_used_again_as_it_was_made_unless_its_shape_was_changed(server_urls):
    url = server_urls[0]
    with closing(PostgresSchemas(url)) as schemas, psycopg.connect(url, autocommit=True) as connection:

        def row(query):
            return connection.execute(query).fetchone()

        async def next_store():
            """Gives the number by which PostgreSQL knows its schema, under any name."""
            schemas.take_back()
            db = Database(Settings(database_url=url, namespace=f"t{uuid4().hex}"), "table")
            await schemas.provide(db, service("table").migrations)
            await db.close()
            connection.execute(f"SET search_path = {db.schema}")
            return row("SELECT to_regnamespace(current_schema)::oid")

        first = await next_store()
        connection.execute(
            "UPDATE shards SET epoch = 1; INSERT INTO known_stores VALUES ('table', 'a', true)"
        )
        assert await next_store() == first
        assert row("SELECT count(*), max(epoch), (SELECT count(*) FROM known_stores) FROM shards") == (
            64,
            0,
            0,
        )
        with pytest.raises(psycopg.Error, match="append-only"):
            connection.execute("TRUNCATE entries")
        connection.execute("DELETE FROM entries")  # its trigger finds its tables under the schema's new name

        connection.execute("ALTER TABLE entries DISABLE TRIGGER append_only")
        assert await next_store() != first
