"""A `database_url` with several hosts."""

import asyncio

import pytest
from psycopg.conninfo import conninfo_to_dict

from tapete_runtime.backup.postgres_stores import PostgresStores
from tapete_runtime.config.errors import SetupError
from tapete_runtime.config.settings import Settings
from tapete_runtime.db.database import Database
from tapete_runtime.db.failover import primary
from tapete_runtime.db.failover.url import hosts_in, parameters_of, url_of
from tapete_runtime.db.failures import Cause, StoreFailure
from testkit.harness import eventually, tapete
from testkit.replicated import PostgresPair
from testkit.servers import NEVER_CRASHED, free_port
from tests.mishaps.checking import health_of
from tests.table.opened_tables import make_moves, plan, sit_down


@pytest.mark.parametrize(
    ("rest", "places"),
    [
        ("h1/db", [("h1", None)]),
        ("[::1]:6/db", [("::1", "6")]),
        ("h1:5,h2:6/db", [("h1", "5"), ("h2", "6")]),
        ("h1,[::1]:6,[::2]/db", [("h1", "5432"), ("::1", "6"), ("::2", "5432")]),
        ("h1,h2/db?port=7", [("h1", "7"), ("h2", "7")]),
        ("/db?host=h1:5&host=h2:6", [("h1", "5"), ("h2", "6")]),
        ("/db?host=h1,::1&port=5,6", [("h1", "5"), ("::1", "6")]),
        ("/db?host=/run/postgresql", [("/run/postgresql", None)]),
    ],
)
@pytest.mark.parametrize(("written", "password"), [("a,b/c?d#e:f", "a,b/c?d#e:f"), ("a%40b", "a@b")])
def test_each_host_of_a_url_has_its_port_and_all_the_rest(rest, places, written, password):
    hosts = hosts_in(parameters := parameters_of(f"postgresql://ana:{written}@{rest}"))
    assert conninfo_to_dict(url_of(parameters)) == parameters_of(url_of(parameters)) == parameters
    assert [(host["host"], host.get("port")) for host in hosts] == places
    assert {(host["user"], host["password"], host["dbname"]) for host in hosts} == {("ana", password, "db")}


@pytest.mark.parametrize(
    "rest",
    ["h1:x/db", "h1:5,h2:x/db", "h1,/db", "h1,h2/db?port=1,2,3", "h1/db?colour=red"]
    + [f"{more_password}@{hosts}/db" for more_password in ("x", "x/y", "x?y") for hosts in ("h1", "h1,h2")],
)
def test_a_wrong_url_is_refused_without_its_password(rest):
    with pytest.raises(SetupError, match="database_url is wrong") as refused:
        parameters_of(f"postgresql://ana:hunter2@{rest}")
    assert "hunter2" not in str(refused.value)


async def failure_of(db):
    with pytest.raises(StoreFailure) as failed:
        async with db.read() as connection:
            await connection.sql("SELECT 1")
    return failed.value


def configure(node, setting):
    node.query(f"ALTER SYSTEM SET {setting}")
    node.query("SELECT pg_reload_conf()")


def no_host_takes_writes(system):
    _, failure = system.server.runtimes["table"].db.failures.get(Cause.UNREACHABLE, (0, None))
    return failure and failure.detail.startswith("no host takes writes") and failure


async def test_play_follows_a_promotion_and_never_goes_back_to_the_former_primary(sqlite_store):
    """The former primary stays up. With its standby gone, its commits hang, and no connection fails."""
    with PostgresPair(options=NEVER_CRASHED) as pair:
        former, promoted = pair.nodes
        url = f"postgresql://tapete@127.0.0.1:{free_port()},{promoted.address},{former.address}/postgres"
        async with tapete(sqlite_store, database_url=url, services=["table"]) as system:
            tables = await sit_down(system, plan())
            await make_moves(tables, 2)
            await asyncio.to_thread(pair.promote)
            await make_moves(tables, 2)
            assert sorted(seq for table in tables for seq in table.confirmed) == [7, 8, 9, 10]
            assert promoted.query("SELECT max(seq) FROM tapete_table.entries") == [(10,)]

            configure(former, "synchronous_standby_names = ''")
            configure(promoted, "default_transaction_read_only = on")
            assert (await eventually(lambda: health_of(system))).startswith("The table database ")
            detail = (await eventually(lambda: no_host_takes_writes(system))).detail
            assert f"{promoted.address} is read-only; {former.address} is a former primary" in detail

            configure(promoted, "default_transaction_read_only = off")
            await make_moves(tables, 1)
            assert former.query("SELECT max(seq) FROM tapete_table.entries")[0][0] < 11


async def test_hosts_that_are_all_read_only_are_named_so(server_urls, monkeypatch):
    monkeypatch.setattr(primary, "_FIRST_ANSWERS_SECONDS", 30)
    monkeypatch.setattr(primary, "_WAIT_SECONDS", 0.01)
    login, _, rest = server_urls[0].rpartition("@")
    place, name = rest.split("/")
    url = f"{login}@{place},{place}/{name}?options=-c%20default_transaction_read_only%3Don"
    db = Database(Settings(database_url=url), "wallet")
    try:
        assert (await failure_of(db)).cause is Cause.READ_ONLY
    finally:
        await db.close()
    with pytest.raises(SetupError, match="read-only"):
        PostgresStores(Settings(database_url=url)).exist()
