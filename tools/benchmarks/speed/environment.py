"""Four `tapete serve` processes on one PostgreSQL and NATS, and what they spend."""

import os
import statistics
import tempfile
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
import psycopg

from tapete_runtime.config.settings import SERVICES
from testkit.cpu import cpu_of, cpu_with_children
from testkit.harness import eventually
from testkit.processes import DeployedClients, deployed
from testkit.servers import Nats, Postgres

Row = dict[str, Any]

SETTINGS = {
    "money": {"starting_grant": 10**9},
    "limits": {"guests_per_hour": 10**6},
    "clocks": {"rating_wait": 0},
}
"""Players can all come from one address, never run out of coins, and are not kept waiting for a nearer rating.

Nothing else differs from the defaults.
"""


@dataclass
class Environment:
    postgres: Postgres
    nats: Nats

    def new_database(self) -> str:
        name = f"bench_{uuid.uuid4().hex[:12]}"
        self.sql(f"CREATE DATABASE {name}")
        return f"{self.postgres.url.rpartition('/')[0]}/{name}"

    def sql(self, statement: str, url: str = "") -> list[Any]:
        with psycopg.connect(url or self.postgres.url, autocommit=True) as connection:
            cursor = connection.execute(statement.encode())
            return cursor.fetchall() if cursor.description else []

    @asynccontextmanager
    async def tapete(
        self, database_url: str = "", table_replicas: int = 1, lobby_replicas: int = 1
    ) -> AsyncIterator[DeployedClients]:
        """Unless a database is given, on a new one, which is then dropped so that no later run pays to vacuum it."""
        url = database_url or self.new_database()
        own = {"database_url": url, "nats_url": self.nats.url, "namespace": namespace_of(url)}
        replicas = dict.fromkeys(SERVICES, 1) | {"table": table_replicas, "lobby": lobby_replicas}
        with tempfile.TemporaryDirectory(prefix="tapete-bench-") as folder:
            async with deployed(Path(folder), {**SETTINGS, **own}, replicas) as system:
                await eventually(lambda: self._shard_owners(url) == table_replicas)
                yield system
        if not database_url:
            self.sql(f"DROP DATABASE {namespace_of(url)} WITH (FORCE)")

    def cpu_seconds(self, system: DeployedClients) -> dict[str, float]:
        """So far, by each service, NATS, PostgreSQL with all its processes, and this one."""
        spent = {name: sum(cpu_of(each.pid) for each in _replicas(system, name)) for name in SERVICES}
        spent["postgresql"] = cpu_with_children(self.postgres.pid)
        spent["nats"] = cpu_of(self.nats.pid)
        spent["driver"] = cpu_of(os.getpid())
        return spent

    def stored(self, url: str) -> Row:
        """How much the database at this URL holds."""
        schema = namespace_of(url)
        counts = {
            "matches": f"SELECT count(*) FROM {schema}_table.matches",
            "transfers": f"SELECT max(position) FROM {schema}_wallet.transfers",
            "open_holds": f"SELECT count(*) FROM {schema}_wallet.holds WHERE settled = {2**62}",
            "outbox": "SELECT "
            + " + ".join(f"(SELECT count(*) FROM {schema}_{name}.outbox)" for name in SERVICES),
            "database_mib": "SELECT pg_database_size(current_database()) >> 20",
            "wal_mib": "SELECT (pg_current_wal_lsn() - '0/0')::bigint >> 20",
        }
        (row,) = self.sql("SELECT " + ", ".join(f"({query})" for query in counts.values()), url)
        return dict(zip(counts, row, strict=True))

    def _shard_owners(self, url: str) -> int:
        """How many table replicas have shards, or 0 while one has over its share or a shard is free."""
        owned = dict(
            self.sql(f"SELECT owner, count(*) FROM {namespace_of(url)}_table.shards GROUP BY 1", url)
        )
        return 0 if "" in owned or max(owned.values()) - min(owned.values()) > 1 else len(owned)


def namespace_of(database_url: str) -> str:
    return database_url.rpartition("/")[2]


def _replicas(system: DeployedClients, service: str) -> list[psutil.Process]:
    return [psutil.Process(replica.pid) for replica in system.deployment.processes[service]]


def rss_mib(system: DeployedClients) -> dict[str, int]:
    return {
        name: round(sum(each.memory_info().rss for each in _replicas(system, name)) / 2**20)
        for name in SERVICES
    }


def micros_each(before: dict[str, float], after: dict[str, float], count: int) -> dict[str, int]:
    return {name: round((after[name] - before[name]) * 1e6 / count) for name in after}


def percentiles(seconds: Sequence[float]) -> Row:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return {"p50_ms": round(cuts[49] * 1000, 2), "p99_ms": round(cuts[98] * 1000, 2)}
