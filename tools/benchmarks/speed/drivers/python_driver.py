"""Players on the Python SDK, who play staked Brisca over gRPC, with each new match through lobby and wallet."""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.speed.environment import Environment, Row, micros_each, percentiles, rss_mib
from tapete_client import Client
from testkit.harness import eventually
from testkit.processes import DeployedClients

STAKE = 100


class Load:
    """Each player has a connection of their own, and uses the SDK. `pause` is the least time from match to match."""

    def __init__(self, pause: float = 0) -> None:
        self.latencies: list[float] = []
        self.joins: list[float] = []
        self._pause = pause
        self._is_over = False

    @asynccontextmanager
    async def of(self, players: list[Client], *, finish: bool = False) -> AsyncIterator[None]:
        """On leaving, tickets are cancelled. The matches in play are abandoned, unless they are to `finish`."""
        async with asyncio.TaskGroup() as group:
            tasks = [
                group.create_task(self._play(player, place / len(players)))
                for place, player in enumerate(players)
            ]
            yield
            self._is_over = True
            if finish:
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


async def measure(
    env: Environment, system: DeployedClients, tables: int, warmup: float, seconds: float
) -> Row:
    """As in Node, the warm-up begins once every table has been seated."""
    load = Load()
    async with load.of(await system.guests(4 * tables)):
        await eventually(lambda: len(load.joins) >= 4 * tables, 120)
        await asyncio.sleep(warmup)
        return await window(env, system, load, seconds)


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
