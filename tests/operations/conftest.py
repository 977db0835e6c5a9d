import uuid

import psycopg
import pytest

from testkit.servers import NEVER_CRASHED, Postgres


@pytest.fixture(autouse=True)
def _real_migrations(real_migrations):
    """These tests are about how stores are made, upgraded and restored."""


@pytest.fixture(scope="session")
def own_postgres():
    """From the installed programs, and so of the same version as pg_dump."""
    with Postgres(NEVER_CRASHED) as server:
        yield server


@pytest.fixture
def new_database(own_postgres):
    def make():
        name = f"d{uuid.uuid4().hex}"
        with psycopg.connect(own_postgres.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{own_postgres.url.rpartition('/')[0]}/{name}"

    return make


@pytest.fixture
def whole_store(store, request):
    """`store`, with a database to itself."""
    return (
        store | {"database_url": request.getfixturevalue("new_database")()} if "nats_url" in store else store
    )


@pytest.fixture
def embedded(tmp_path):
    """`store`, where one back end is enough."""
    return {"data": tmp_path / "data", "port": 0, "log_level": "warning"}
