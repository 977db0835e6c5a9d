import gc
import os
import sys
import uuid
from contextlib import closing

import psycopg
import pytest
from hypothesis import settings as hypothesis_settings

from tapete_runtime import clock, store_set
from tapete_runtime.config.settings import Settings
from tapete_runtime.db import database
from tapete_runtime.db.migrate import migrate
from tapete_table.storage import log_writer
from testkit.harness import SOCKET
from testkit.servers import NotInstalled, shared_servers
from tests.kept_connections import KeptConnections
from tests.migrated_stores import PostgresSchemas, SqliteFiles
from tests.scheduling import LaneScheduling, turn_of
from tests.server_clock import ServerClock

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

for variable in [name for name in os.environ if name.startswith("TAPETE_")]:
    del os.environ[variable]

# uv compiles nothing that it installs. Where bytecode is not kept either, as in many containers, each of the
# hundreds of processes that the tests start would compile every library again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(20_000)  # Python's 700 costs about twice as much


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: turn_of(item.nodeid))


def pytest_xdist_make_scheduler(config, log):
    return LaneScheduling(config, log) if config.getvalue("dist") == "loadfile" else None


def pytest_collection_finish():
    """Or each full collection would walk every test and module, and stall the services that run in this process."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """A missing program skips a test, and says how to get it. In CI nothing may be skipped."""
    if call.excinfo and call.excinfo.errisinstance(NotInstalled):
        try:
            pytest.skip(str(call.excinfo.value))
        except pytest.skip.Exception:
            call.excinfo = pytest.ExceptionInfo.from_current()
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _unsynced_sqlite(monkeypatch):
    """Only a power cut could tell. Servers in processes of their own, which tests kill, still wait for the disk."""
    monkeypatch.setattr(database, "_SQLITE_SYNC", "OFF")


@pytest.fixture(scope="session", autouse=True)
def _migrated_stores(tmp_path_factory):
    """What provides new stores to the servers of this process, by the kind of database."""
    providers = {"sqlite": SqliteFiles(lambda: tmp_path_factory.mktemp("migrated"))}

    async def provide_and_migrate(db, migrations):
        if provider := providers.get(db.engine.name):
            await provider.provide(db, migrations)
        await migrate(db, migrations)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(store_set, "migrate", provide_and_migrate)
        yield providers


@pytest.fixture
def real_migrations(monkeypatch):
    """Each new store is made from nothing: see tests/migrated_stores.py."""
    monkeypatch.setattr(store_set, "migrate", migrate)


@pytest.fixture
def never_behind(monkeypatch):
    """A slow commit is not taken for an overload."""
    monkeypatch.setattr(log_writer, "_BEHIND_SECONDS", 3600)


@pytest.fixture(scope="session")
def server_urls():
    with shared_servers() as urls:
        yield urls


@pytest.fixture
def sqlite_store(tmp_path, request):
    transport = {"transport": request.param} if hasattr(request, "param") else {}  # see tests/transports.py
    return {"data": tmp_path / "data", "port": 0, "log_level": "warning", **transport}


@pytest.fixture(scope="session")
def _postgres_schemas(server_urls):
    with closing(PostgresSchemas(server_urls[0])) as schemas:
        yield schemas


@pytest.fixture(scope="session")
def _postgres_connections(server_urls):
    with closing(KeptConnections(server_urls[0])) as connections:
        yield connections


@pytest.fixture
def _reused_postgres(_migrated_stores, _postgres_schemas, _postgres_connections, monkeypatch):
    _postgres_schemas.take_back()
    monkeypatch.setitem(_migrated_stores, "postgresql", _postgres_schemas)
    monkeypatch.setattr(psycopg.AsyncConnection, "connect", _postgres_connections.connect)


@pytest.fixture
def postgres_store(sqlite_store, server_urls, _reused_postgres):
    database_url, nats_url = server_urls
    return sqlite_store | {
        "database_url": database_url,
        "nats_url": nats_url,
        "namespace": f"t{uuid.uuid4().hex}",
    }


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request):
    """The settings of an empty store on each back end: SQLite in process, and PostgreSQL with NATS."""
    if request.param == SOCKET:
        return request.getfixturevalue("sqlite_store") | {"transport": SOCKET}
    return request.getfixturevalue("sqlite_store" if request.param == "sqlite" else "postgres_store")


@pytest.fixture
def settings(store):
    return Settings(**store)


@pytest.fixture
def server_clock(monkeypatch):
    monkeypatch.setattr(clock, "time", driven := ServerClock())
    monkeypatch.setattr(clock, "_clock", clock.SteadyClock())
    return driven
