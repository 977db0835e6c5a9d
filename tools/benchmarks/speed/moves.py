"""The peers' workload: tables of Brisca in a closed loop, with each new match through lobby and wallet."""

import asyncio
import json
import os
import random
import shutil
import statistics
import subprocess
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from benchmarks.speed.environment import Environment, Row, micros_each, percentiles, rss_mib
from tapete_client import Client
from testkit.harness import eventually
from testkit.processes import DeployedClients

STAKE = 100
PEERS = ("boardgameio-postgres", "boardgameio-memory", "colyseus")
_SCRIPTS = Path(__file__).parents[2] / "scripts"


class Load:
    """Each player has a connection of their own, and uses the SDK. `pause` is the least time from match to match."""

    def __init__(self, pause: float = 0) -> None:
        self.latencies: list[float] = []
        self.joins: list[float] = []
        self._pause = pause
        self._is_over = False

    @asynccontextmanager
    async def of(self, players: list[Client]) -> AsyncIterator[None]:
        """On leaving, the matches in play are finished, and the tickets that are left over cancelled."""
        async with asyncio.TaskGroup() as group:
            tasks = [
                group.create_task(self._play(player, place / len(players)))
                for place, player in enumerate(players)
            ]
            yield
            self._is_over = True
            await eventually(lambda: sum(not task.done() for task in tasks) < 4, 300)
            for task in tasks:
                task.cancel()

    async def play_a_match(self, player: Client) -> None:
        began = time.perf_counter()
        table = await player.join("brisca", STAKE)
        self.joins.append(time.perf_counter() - began)
        async for turn in table.turns():
            if table.seat in turn.waiting_for:
                move, began = f"play {random.choice(turn.view.brisca.hand)}", time.perf_counter()
                await table.move(move)
                self.latencies.append(time.perf_counter() - began)

    async def _play(self, player: Client, offset: float) -> None:
        due = time.monotonic() + offset * self._pause
        while True:
            await asyncio.sleep(due - time.monotonic())
            if self._is_over:
                return
            due += self._pause
            await self.play_a_match(player)


async def measure_tapete(
    env: Environment, tables: int, warmup: float, seconds: float, table_replicas: int
) -> Row:
    async with env.tapete(table_replicas=table_replicas) as system:
        load = Load()
        async with load.of(await system.guests(4 * tables)):
            await asyncio.sleep(warmup)
            row = await window(env, system, load, seconds)
        return {
            "peer": "tapete",
            "version": version("tapete"),
            "store": "postgresql",
            "durable": True,
            "mode": "fresh",
            "tables": tables,
            **row,
        }


async def window(env: Environment, system: DeployedClients, load: Load, seconds: float) -> Row:
    load.latencies, load.joins = [], []
    before, began = env.cpu_seconds(system), time.perf_counter()
    await asyncio.sleep(seconds)
    moves, took = len(load.latencies), time.perf_counter() - began
    cpu = micros_each(before, env.cpu_seconds(system), moves)
    driver = cpu.pop("driver")
    return {
        "moves_per_s": round(moves / took),
        **percentiles(load.latencies),
        "server_cpu_us_per_move": sum(cpu.values()),
        "server_rss_mib": sum(rss_mib(system).values()),
        "driver_cpu_us_per_move": driver,
        "cpu_us_per_move_by_process": cpu,
        "join_p50_ms": round(statistics.median(load.joins or [0]) * 1000, 2),
    }


def measure_peer(
    env: Environment, folder: Path, peer: str, tables: int, warmup: float, seconds: float
) -> Row:
    sizes = {"tables": tables, "warmup": round(warmup), "seconds": round(seconds)}
    flags = [f"--{name}={value}" for name, value in sizes.items()]
    run = ["bash", str(folder / "run"), f"--database-url={env.new_database()}", *flags, peer]
    path = os.pathsep.join([*_node_22(), os.environ["PATH"]])
    printed = subprocess.run(run, env={**os.environ, "PATH": path}, check=True, stdout=subprocess.PIPE).stdout
    row: Row = json.loads(printed.splitlines()[-1])
    return row


def _node_22() -> Iterator[str]:
    """The folder to put on PATH, if the Node that is there is too old."""
    found = subprocess.check_output(["node", "--version"], text=True) if shutil.which("node") else "v0"
    if int(found[1:].split(".")[0]) < 22:
        yield subprocess.check_output([_SCRIPTS / "conda_tool.sh", "nodejs=22"], text=True).strip()
