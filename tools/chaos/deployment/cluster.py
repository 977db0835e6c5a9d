"""The system under test: PostgreSQL, NATS and replicas of each service, with a proxy on the links between."""

import asyncio
import json
import os
import signal
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chaos.deployment.links import Link, Network, network
from chaos.deployment.site import OneHost, Site
from chaos.deployment.steps import Step
from chaos.deployment.witness import WitnessProcess
from tapete_client import Addresses, Client
from tapete_rpc.shards import SHARDS
from tapete_runtime.auth.tokens import Role
from tapete_runtime.config.settings import SERVICES
from testkit.processes import TAPETE, Deployment, Process
from testkit.servers import Postgres, free_port

_NO_DATABASE = "tapete: Cannot use the database"
_OWNERS = """
SELECT s.id, r.address FROM tapete_table.shards s JOIN tapete_table.replicas r ON r.id = s.owner
WHERE r.expires_at > extract(epoch FROM clock_timestamp()) * 1000
"""
_EVENTS = " UNION ALL ".join(f"SELECT id, created_at FROM tapete_{service}.outbox" for service in SERVICES)


@dataclass(eq=False)
class Replica:
    name: str
    service: str
    process: Process
    links: dict[str, Link] = field(default_factory=dict)
    """To `postgres` and to `nats`; and for a service's first replica, from its `callers` and its `socket callers`."""
    new_settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that 0.1.0 does not know."""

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

    def upgrade(self) -> None:
        """From its next start it is of today's release."""
        self.process.program = TAPETE
        self.process.settings |= self.new_settings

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
    site: Site
    network: Network
    deployment: Deployment
    replicas: dict[str, Replica]
    addresses: Addresses
    socket_addresses: Addresses
    witness: WitnessProcess

    @property
    def postgres(self) -> Postgres:
        return self.site.primary

    def of(self, service: str) -> list[Replica]:
        return [replica for replica in self.replicas.values() if replica.service == service]

    def operator(self) -> Client:
        """It outwaits a run of outages, so that there is a verdict on them."""
        token = self.deployment.tokens.issue(Role.OPERATOR, "chaos", 86_400)
        return Client(self.addresses, token=token, patience=180)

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

    async def undelivered_events(self, since_ms: int = 0) -> list[str]:
        return [event for event, made_ms in await self.query(_EVENTS) if made_ms >= since_ms]

    async def query(self, sql: str) -> list[tuple[Any, ...]]:
        return await asyncio.to_thread(self.postgres.query, sql)

    async def cut_after(self, step: Step, seconds: float, *, kill: bool = False) -> Replica | None:
        """Gives the replica that next made this commit and never heard so; None if none made it in time."""
        by_link = {replica.links["postgres"]: replica for replica in self.of(step.service)}
        if (link := await self.network.hide_commit(list(by_link), step.marker, seconds)) is None:
            return None
        if kill:
            by_link[link].signal(signal.SIGKILL)
        await link.cut()
        return by_link[link]


@dataclass(frozen=True)
class OldRelease:
    """What the replicas run until each is upgraded."""

    program: Sequence[str]
    settings: Mapping[str, Any]


@asynccontextmanager
async def cluster(
    folder: Path,
    settings: Mapping[str, Any],
    counts: Mapping[str, int],
    program: Sequence[str] = TAPETE,
    site: Site | None = None,
    old: OldRelease | None = None,
) -> AsyncIterator[Cluster]:
    """By default on one host. The services' logs and keys are left in the folder.

    Unless it begins on the old release, each service has only its own key and database role.
    """
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, each restart compiles every library again
    async with AsyncExitStack() as stack:
        site = site or OneHost(stack.enter_context(ExitStack()))
        links = await stack.enter_async_context(network())
        stores = _store_urls(
            *(",".join(each.address for each in nodes) for nodes in (site.databases, site.nats_nodes))
        )
        first_settings, first_program = (old.settings, old.program) if old else (settings, program)
        deployment = Deployment(
            folder, {**first_settings, **stores}, dict(counts), first_program, site.new_host
        )
        if not old:
            deployment.split_keys()
        witness = WitnessProcess(folder, deployment.tokens.keys.public, site.new_host())
        newest = {**settings, "public_log": {"witnesses": [witness.listed]}}
        replicas = {
            f"{service}-{number}": Replica(f"{service}-{number}", service, process, new_settings=newest)
            for service, processes in deployment.processes.items()
            for number, process in enumerate(processes)
        }
        for replica in replicas.values():
            is_first_of_several = counts[replica.service] > 1 and replica.name.endswith("-0")
            await _link(replica, links, site, with_callers=is_first_of_several)
        addresses = _addresses(replicas, lambda each: each.links.get("callers", each.process).address)
        for replica in replicas.values():
            user = "tapete" if old else f"postgres_tapete_{replica.service}"
            replica.process.settings |= {
                **({} if old else newest),
                **_store_urls(replica.links["postgres"].address, replica.links["nats"].address, user),
                **{f"{service}_address": getattr(addresses, service) for service in SERVICES},
                "metrics_port": free_port(),
            }
        stack.callback(deployment.stop)
        stack.callback(witness.process.stop)
        witness.process.launch()
        await asyncio.to_thread(deployment.start, *([old.program] if old else [TAPETE, "--roles", folder]))
        yield Cluster(site, links, deployment, replicas, addresses, _addresses(replicas, _socket_of), witness)


async def _link(replica: Replica, links: Network, site: Site, *, with_callers: bool) -> None:
    host = replica.process.host
    replica.links["postgres"] = await links.link_to_all([(each.host, each.port) for each in site.databases])
    replica.links["nats"] = await links.link_to_all([(each.host, each.port) for each in site.nats_nodes])
    if with_callers:
        replica.links["callers"] = await links.link_to(replica.process.port, host)
        replica.links["socket callers"] = await links.link_to(replica.web_port, host)


def _store_urls(postgres: str, nats: str, user: str = "tapete") -> dict[str, str]:
    return {
        "database_url": f"postgresql://{user}@{postgres}/postgres",
        "nats_url": ",".join(f"nats://{address}" for address in nats.split(",")),
    }


def _addresses(replicas: Mapping[str, Replica], address_of: Callable[[Replica], str]) -> Addresses:
    return Addresses(
        **{
            service: ",".join(address_of(each) for each in replicas.values() if each.service == service)
            for service in SERVICES
        }
    )


def _socket_of(replica: Replica) -> str:
    link = replica.links.get("socket callers")
    return f"ws://{link.address}" if link else replica.process.socket_address
