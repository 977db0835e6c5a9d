"""The contract that both back ends keep."""

import asyncio
import importlib
import zlib

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tapete.v1.events_pb2 import DomainEvent
from tapete_cli.wiring import service
from tapete_rpc.errors import TapeteError
from tapete_runtime.config.settings import SERVICES
from tapete_runtime.db import schema as shared
from tapete_runtime.db.database import Database
from tapete_runtime.db.locks import ScopesBusy
from tapete_runtime.db.migrate import migrate
from tapete_runtime.db.statements import among
from tapete_runtime.events.outbox import outbox_rows
from tapete_table.storage.schema import entries

periods = shared.periods


def period(number, **changed):
    return {"number": number, "cut_at": 0, "position": 0, "carry_since": 0, "digest": "", **changed}


@pytest.fixture
def _unsynced_sqlite():
    """Not here, where durability is part of the contract."""


@pytest.fixture
def _reused_postgres():
    """Nor this, since so is what becomes of a connection."""


@pytest.fixture
async def opened(settings):
    """Opens a service's store, migrated, as one more replica would."""
    settings.data.mkdir()
    databases = []

    async def open_store(name="table"):
        databases.append(db := Database(settings, name))
        await migrate(db, service(name).migrations)
        return db

    yield open_store
    for db in databases:
        await db.close()


async def test_migrations_make_the_tables_that_the_code_describes(opened):
    def differences(connection, name, schema):
        if schema:
            connection.dialect.default_schema_name = schema
            connection.exec_driver_sql(f"SET search_path = {schema}")
        package = ".".join(service(name).migrations.parent.parts[-2:]).removeprefix("services.")
        described = [importlib.import_module(f"{package}.schema").metadata, shared.metadata]
        return compare_metadata(MigrationContext.configure(connection), described)

    for name in SERVICES:
        db = await opened(name)
        async with db.read() as connection:
            plain = await connection.raw.execution_options(schema_translate_map=None)
            assert await plain.run_sync(differences, name, db.schema) == []


async def test_writes_of_two_replicas_never_overlap_if_they_share_a_scope_or_one_has_the_whole_store(opened):
    async def count(db, scopes):
        async with db.write(scopes) as connection:
            last = await connection.value(sa.select(sa.func.max(periods.c.number))) or 0
            await asyncio.sleep(0.002)
            await connection.insert(periods, [period(last + 1)])
        return last + 1

    replicas = [await opened(), await opened()]
    scopes = [None, ["a", "b"], ["b", "c"], ["c", "a"], ["c", "b", "a"]]
    assert sorted(await asyncio.gather(*map(count, replicas * 10, scopes * 4))) == list(range(1, 21))


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_a_write_by_scopes_waits_only_for_its_own_and_for_release_0_1_0(opened):
    db, other = await opened(), await opened()

    async def is_free(replica, scope):
        try:
            async with replica.write([scope], patience=0.05):
                return True
        except ScopesBusy:
            return False

    async with db.write(["a"]):
        assert [await is_free(replica, scope) for replica in (db, other) for scope in "ab"] == [
            False,
            True,
        ] * 2
    async with other.read() as old:
        await old.sql(f"BEGIN; SELECT pg_advisory_xact_lock({zlib.crc32(db.schema.encode())})")
        assert not await is_free(db, "b")
        await old.sql("COMMIT")
    assert await is_free(db, "a")


async def test_more_callers_than_connections_are_all_served(opened):
    db = await opened()

    async def read():
        async with db.read() as connection:
            return await connection.value(sa.select(sa.func.count()).select_from(periods))

    for _ in range(2):
        assert await asyncio.gather(*(read() for _ in range(30))) == [0] * 30


async def test_a_write_that_raises_or_is_cancelled_leaves_nothing(opened):
    db, begun, told = await opened(), asyncio.Event(), []

    async def write(then):
        async with db.write() as connection:
            await connection.insert(periods, [period(1)])
            connection.after_commit.append(lambda: told.append("committed"))
            begun.set()
            await then()

    hanging = asyncio.create_task(write(asyncio.Event().wait))
    await begun.wait()
    hanging.cancel()
    with pytest.raises(ZeroDivisionError):
        await write(lambda: 1 / 0)
    assert told == []
    await write(lambda: asyncio.sleep(0))  # a row left behind would conflict
    assert told == ["committed"]


async def test_rows_come_back_as_they_went_in(opened):
    db, text = await opened(), 'ñ "x" \\ %s ☃ \U0001f0a1'
    event = DomainEvent(match_ended={"table_id": text + "\0"})
    async with db.write() as connection:
        await connection.insert(periods, [period(1), period(2**62, digest=text), period(3)])
        await connection.upsert(periods, [period(1, position=-(2**63)), period(4)])
        await connection.insert(shared.outbox, outbox_rows("key", event, "lobby"))
    chosen = sa.select(periods.c.number, periods.c.position, periods.c.digest).order_by(periods.c.number)
    async with db.read() as connection:
        by_number = await connection.rows(chosen.where(among(periods.c.number, "these")), these={1, 2**62, 9})
        assert await connection.value(sa.select(shared.outbox.c.event)) == event.SerializeToString()
        assert by_number == [(1, -(2**63), ""), (2**62, 0, text)]
        assert await connection.value(chosen.where(among(periods.c.digest, "these")), these=[text]) == 2**62
        assert await connection.rows(chosen.where(among(periods.c.digest, "these")), these=[]) == []


async def test_booleans_come_back_as_booleans_each_time_that_a_statement_is_run(opened):
    db, stores = await opened(), shared.known_stores
    async with db.write() as connection:
        await connection.insert(stores, [{"service": "table", "id": "a", "is_own": True}])
        chosen = sa.select(stores.c.is_own, (stores.c.id == "b").label("is_b"))
        flipped = stores.update().values(is_own=~stores.c.is_own).returning(stores.c.is_own)
        for expected in (True, False):
            row = await connection.row(chosen)
            assert row.is_own is expected
            assert row.is_b is False
            assert await connection.value(flipped) is (not expected)


async def test_a_log_cannot_be_changed_and_commits_wait_for_the_disk(opened):
    db = await opened()
    row = {column.name: column.type.python_type() for column in entries.columns}
    async with db.write() as connection:
        await connection.insert(entries, [row])
        asking, durable = ("SHOW synchronous_commit", "on") if db.is_postgres else ("PRAGMA synchronous", 2)
        assert await connection.value(sa.text(asking)) == durable
    for change in (entries.update().values(data="play 1o"), entries.delete()):
        with pytest.raises(sa.exc.DBAPIError, match="append-only"):
            async with db.write() as connection:
                await connection.run(change)


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_one_dead_connection_has_the_whole_pool_replaced(opened):
    db, other = await opened(), await opened()
    async with db.read() as first, db.read() as second, db.read() as third:
        ids = [await each.value(sa.select(sa.func.pg_backend_pid())) for each in (first, second, third)]
    async with other.read() as connection:
        for pid in ids:
            assert await connection.value(sa.select(sa.func.pg_terminate_backend(pid, 5000)))

    with pytest.raises(TapeteError, match="cannot be reached"):
        async with db.read() as connection:
            await connection.rows(sa.select(periods))
    async with db.read() as first, db.read() as second, db.read() as third:
        assert [await each.rows(sa.select(periods)) for each in (first, second, third)] == [[]] * 3


@pytest.mark.parametrize("store", ["postgresql"], indirect=True)
async def test_a_write_that_is_cancelled_within_a_statement_frees_the_lock(opened):
    db, other = await opened(), await opened()

    async def write():
        async with db.write() as connection:
            await connection.insert(periods, [period(1)])
            await connection.sql("SELECT pg_sleep(60)")

    with pytest.raises(TimeoutError):
        await asyncio.wait_for(write(), 0.5)
    for number, replica in enumerate((other, db), 1):
        async with replica.write() as connection:
            await connection.insert(periods, [period(number)])
    async with db.read() as connection:
        assert len(await connection.rows(sa.select(periods))) == 2
