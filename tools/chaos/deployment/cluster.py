"""The system under test: PostgreSQL, NATS and replicas of each service, with a proxy on the links between."""

import asyncio
import json
import os
import signal
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psycopg

from chaos.deployment.links import Link, Network, network
from chaos.deployment.steps import Step
from chaos.deployment.witness import WitnessProcess
from tapete_client import Addresses, Client
from tapete_rpc.shards import SHARDS
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.settings import SERVICES
from testkit.processes import TAPETE, Deployment, Process
from testkit.servers import Nats, Postgres, free_port

_NO_DATABASE = "tapete: Cannot use the database"
_OWNERS = """
SELECT s.id, r.address FROM tapete_table.shards s JOIN tapete_table.replicas r ON r.id = s.owner
WHERE r.expires_at > extract(epoch FROM clock_timestamp()) * 1000
"""
_EVENTS = " UNION ALL ".join(f"SELECT id FROM tapete_{service}.outbox" for service in SERVICES)


@dataclass(eq=False)
class Replica:
    name: str
    service: str
    process: Process
    links: dict[str, Link] = field(default_factory=dict)
    """To `postgres` and to `nats`; and for a service's first replica, from its `callers` and its `socket callers`."""

    @property
    def pid(self) -> int:
        return self.process.pid

    @property
    def web_port(self) -> int:
        port: int = self.process.settings["web"]["port"]
        return port

    @property
    def is_running(self) -> bool:
        return self.process.process is not None and self.process.process.poll() is None

    def signal(self, number: signal.Signals) -> None:
        assert self.process.process
        self.process.process.send_signal(number)

    async def ended(self) -> int:
        """Gives the exit status."""
        assert self.process.process
        return await asyncio.to_thread(self.process.process.wait, 30)

    async def start(self) -> None:
        """Until it serves. One that finds no database says so and ends, and is started again as a supervisor would."""
        read = self.process.log.stat().st_size
        self.process.launch()
        async with asyncio.timeout(120):
            while True:
                has_ended, news = not self.is_running, self.process.log.read_bytes()[read:].decode()
                if '"event": "serving"' in news:
                    return
                if has_ended:
                    if _NO_DATABASE not in news:
                        raise RuntimeError(f"{self.name} did not start:\n{news}")
                    read += len(news.encode())
                    self.process.launch()
                await asyncio.sleep(0.1)

    def complaints(self) -> Iterator[str]:
        """Errors in its log, and lines that are not its logger's. An outage calls for warnings only."""
        if not self.is_running:
            yield f"{self.name} has ended by itself."
        for line in self.process.log.read_text().splitlines():
            try:
                is_fine = json.loads(line)["level"] in ("info", "warning")
            except (ValueError, TypeError, KeyError):
                is_fine = line.startswith(_NO_DATABASE)
            if not is_fine:
                yield f"{self.name} logged: {line[:300]}"


@dataclass
class Cluster:
    postgres: Postgres
    nats: Nats
    network: Network
    deployment: Deployment
    replicas: dict[str, Replica]
    addresses: Addresses
    socket_addresses: Addresses
    witness: WitnessProcess

    def of(self, service: str) -> list[Replica]:
        return [replica for replica in self.replicas.values() if replica.service == service]

    def operator(self) -> Client:
        return Client(self.addresses, token=self.deployment.tokens.issue(Role.OPERATOR, "chaos", 86_400))

    def complaints(self) -> list[str]:
        of_replicas = [line for replica in self.replicas.values() for line in replica.complaints()]
        return [*of_replicas, *self.witness.complaints()]

    async def shards_of(self) -> dict[Replica, set[int]]:
        rows = await self.query(_OWNERS)
        return {
            replica: {shard for shard, address in rows if address == replica.process.address}
            for replica in self.of("table")
        }

    async def is_balanced(self) -> bool:
        counts = [len(shards) for shards in (await self.shards_of()).values()]
        return sum(counts) == SHARDS and max(counts) - min(counts) <= 1

    async def undelivered_events(self) -> list[str]:
        return [event for (event,) in await self.query(_EVENTS)]

    async def query(self, sql: str) -> list[tuple[Any, ...]]:
        async with await psycopg.AsyncConnection.connect(self.postgres.url, autocommit=True) as connection:
            return await (await connection.execute(sql)).fetchall()

    async def cut_after(self, step: Step, seconds: float, *, kill: bool = False) -> Replica | None:
        """Gives the replica that next made this commit and never heard so; None if none made it in time."""
        by_link = {replica.links["postgres"]: replica for replica in self.of(step.service)}
        if (link := await self.network.hide_commit(list(by_link), step.marker, seconds)) is None:
            return None
        if kill:
            by_link[link].signal(signal.SIGKILL)
        await link.cut()
        return by_link[link]


@asynccontextmanager
async def cluster(
    folder: Path, settings: Mapping[str, Any], counts: Mapping[str, int], program: Sequence[str] = TAPETE
) -> AsyncIterator[Cluster]:
    """The services' logs and keys are left in the folder."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, each restart compiles every library again
    async with AsyncExitStack() as stack:
        postgres, nats = stack.enter_context(Postgres()), stack.enter_context(Nats())
        links = await stack.enter_async_context(network())
        stores = {"database_url": postgres.url, "nats_url": nats.url}
        deployment = Deployment(folder, {**settings, **stores}, dict(counts), program)
        witness = WitnessProcess(folder, deployment.tokens.keys.public)
        replicas = [
            Replica(f"{service}-{number}", service, process)
            for service, processes in deployment.processes.items()
            for number, process in enumerate(processes)
        ]
        entrances: dict[str, list[str]] = {service: [] for service in SERVICES}
        sockets: dict[str, list[str]] = {service: [] for service in SERVICES}
        for replica in replicas:
            ports = {"postgres": postgres.port, "nats": nats.port}
            if counts[replica.service] > 1 and not entrances[replica.service]:
                ports |= {"callers": replica.process.port, "socket callers": replica.web_port}
            for name, port in ports.items():
                replica.links[name] = await links.link_to(port)
            entrances[replica.service].append(replica.links.get("callers", replica.process).address)
            way_in = replica.links.get("socket callers")
            sockets[replica.service].append(
                f"ws://{way_in.address}" if way_in else replica.process.socket_address
            )
        listed = {service: ",".join(addresses) for service, addresses in entrances.items()}
        for replica in replicas:
            replica.process.settings |= {
                "database_url": postgres.url.replace(
                    f":{postgres.port}/", f":{replica.links['postgres'].port}/"
                ),
                "nats_url": f"nats://{replica.links['nats'].address}",
                "metrics_port": free_port(),
                "public_log": {"witnesses": [witness.listed]},
                **{f"{service}_address": address for service, address in listed.items()},
            }
        stack.callback(deployment.stop)
        stack.callback(witness.process.stop)
        witness.process.launch()
        await asyncio.to_thread(deployment.start)
        yield Cluster(
            postgres,
            nats,
            links,
            deployment,
            {each.name: each for each in replicas},
            Addresses(**listed),
            Addresses(**{service: ",".join(urls) for service, urls in sockets.items()}),
            witness,
        )
