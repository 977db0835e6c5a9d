"""Stores that are migrated once and used by many tests, since migrating is half of what starting a server costs.

They are made by the real migrations, and are as those leave them: a server still gives each its id, as at any first
start. The fixture `real_migrations` turns this off.
"""

import shutil
from collections import defaultdict
from dataclasses import dataclass
from uuid import uuid4

import psycopg

from tapete_runtime.config.settings import Settings
from tapete_runtime.db.database import Database
from tapete_runtime.db.migrate import migrate

_WRITTEN_TABLES = """
SELECT relname FROM pg_class WHERE relnamespace = to_regnamespace(%s) AND relkind = 'r' AND pg_relation_size(oid) > 0
"""
_FUNCTIONS_WITH_A_PATH = """
SELECT oid::regprocedure::text FROM pg_proc
WHERE pronamespace = to_regnamespace(%s) AND proconfig::text ~ 'search_path='
"""
_PLACE = "SELECT current_database() || extract(epoch FROM pg_postmaster_start_time())"
_SHAPE = """
SELECT md5(string_agg(part, ',' ORDER BY part)) FROM pg_class AS c, LATERAL (
    SELECT concat_ws(' ', relname, relchecks, attname, atttypid, attnotnull, atthasdef)
    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0
    UNION ALL SELECT concat_ws(' ', relname, tgname, tgenabled) FROM pg_trigger WHERE tgrelid = c.oid
) AS parts (part) WHERE relnamespace = to_regnamespace(%s)
"""


async def _migrated(service, migrations, **settings):
    db = Database(Settings(**settings), service)
    await migrate(db, migrations)
    await db.close()
    return db


class SqliteFiles:
    """A new store is a copy of a migrated file."""

    def __init__(self, new_folder):
        self._new_folder = new_folder
        self._files = {}

    async def provide(self, db, migrations):
        if migrations not in self._files:
            self._files[migrations] = (await _migrated(db.service, migrations, data=self._new_folder())).file
        if not db.file.exists():
            shutil.copy(self._files[migrations], db.file)


@dataclass
class _Schema:
    name: str
    shape: str
    first_rows: dict[str, str]
    """What the migrations stored, as JSON by table."""


class PostgresSchemas:
    """A new store is the schema of a test that has ended, renamed and emptied, unless that test changed its shape."""

    def __init__(self, url):
        self._url = url
        self._connection = psycopg.connect(url, autocommit=True)
        self._connection.execute("SET session_replication_role = replica")  # or no log could be emptied
        self._spare, self._lent = defaultdict(list), []

    def close(self):
        self._connection.close()

    async def provide(self, db, migrations):
        """Only on its own server and database."""
        async with db.read() as connection:
            if [(self._value(_PLACE),)] != await connection.sql(_PLACE):
                return
        spare = self._spare[migrations]
        while not self._value("SELECT to_regnamespace(%s)", db.schema):
            if not spare:
                spare.append(await self._new(db.service, migrations))
            elif self._value(_SHAPE, (schema := spare.pop()).name) == schema.shape:
                self._renew(schema, db.schema)
                self._lent.append((migrations, schema))

    def take_back(self):
        for migrations, schema in self._lent:
            self._spare[migrations].append(schema)
        self._lent.clear()

    async def _new(self, service, migrations):
        name = (
            await _migrated(service, migrations, database_url=self._url, namespace=f"t{uuid4().hex}")
        ).schema
        rows = {
            table: self._value(f'SELECT json_agg(stored)::text FROM {name}."{table}" AS stored')
            for table in self._written_tables(name)
        }
        return _Schema(name, self._value(_SHAPE, name), rows)

    def _renew(self, schema, name):
        run = self._connection.execute
        run(f"ALTER SCHEMA {schema.name} RENAME TO {name}")
        schema.name = name
        for (function,) in run(_FUNCTIONS_WITH_A_PATH, [name]):
            run(f"ALTER FUNCTION {function} SET search_path = {name}")
        tables = ", ".join(f'{name}."{table}"' for table in self._written_tables(name))
        run(f"TRUNCATE {tables} RESTART IDENTITY CASCADE")
        for table, rows in schema.first_rows.items():
            place = f'{name}."{table}"'
            run(f"INSERT INTO {place} SELECT * FROM json_populate_recordset(NULL::{place}, %s::json)", [rows])

    def _written_tables(self, name):
        return [table for (table,) in self._connection.execute(_WRITTEN_TABLES, [name])]

    def _value(self, query, *params):
        return self._connection.execute(query, params).fetchone()[0]
