"""The wallet beside pgbench. Every transfer is a credit, and so touches the one `issued` account."""

import asyncio
import itertools
import random
import re
import subprocess
import time
from collections.abc import Awaitable, Callable

from benchmarks.speed.drivers.raw_grpc import RawGrpcConnection
from benchmarks.speed.environment import Environment, Row, micros_each
from tapete.v1 import wallet_pb2 as pb
from tapete_runtime.auth.tokens import Role
from testkit.processes import DeployedClients
from testkit.servers import postgres_program

CALLERS = 64
BATCH = 100
PLAYERS = 10_000
_PATH = "/tapete.v1.WalletService/"


async def measure(env: Environment, runs: int, seconds: float) -> list[Row]:
    pgbench, url = postgres_program("pgbench"), env.new_database()
    await asyncio.to_thread(
        subprocess.run, [pgbench, "-i", "-q", "-s", "50", url], check=True, capture_output=True
    )
    rows = []
    async with env.tapete() as system:
        lobby, players = system.client(Role.SERVICE), [f"player{number}" for number in range(PLAYERS)]
        for start in range(0, PLAYERS, 500):
            opening = (pb.OpenAccountRequest(player_id=player) for player in players[start : start + 500])
            await asyncio.gather(*(lobby.call(lobby.wallet.OpenAccount, request) for request in opening))
        keys = map(str, itertools.count())

        def credit() -> pb.Adjustment:
            return pb.Adjustment(key=next(keys), player_id=random.choice(players), amount=1, why="benchmark")

        async def single(back_end: RawGrpcConnection) -> int:
            await back_end.call(_PATH + "Adjust", pb.AdjustRequest(adjustment=credit()))
            return 1

        async def batch(back_end: RawGrpcConnection) -> int:
            asked = pb.AdjustManyRequest(adjustments=[credit() for _ in range(BATCH)])
            results = pb.AdjustManyResponse.FromString(
                await back_end.call(_PATH + "AdjustMany", asked)
            ).results
            return sum(not result.reason for result in results)

        for run in range(1, runs + 1):
            env.sql("CHECKPOINT")
            command = [pgbench, "-c16", "-j2", f"-T{round(seconds)}", url]
            printed = await asyncio.to_thread(
                subprocess.check_output, command, text=True, stderr=subprocess.DEVNULL
            )
            rows.append(
                {"run": run, "work": "pgbench", "per_s": int(re.findall(r"tps = (\d+)", printed)[-1])}
            )
            for work in (single, batch):
                env.sql("CHECKPOINT")
                rows.append({"run": run, "work": work.__name__, **await _rate(env, system, work, seconds)})
    return rows


async def _rate(
    env: Environment,
    system: DeployedClients,
    work: Callable[[RawGrpcConnection], Awaitable[int]],
    seconds: float,
) -> Row:
    """On a new connection, since the server retires one that is a minute old."""
    address = system.deployment.processes["wallet"][0].address
    back_end = await RawGrpcConnection.to(address, system.operator().token)
    before, began = env.cpu_seconds(system), time.perf_counter()

    async def caller() -> int:
        made = 0
        while time.perf_counter() < began + seconds:
            made += await work(back_end)
        return made

    made = sum(await asyncio.gather(*(caller() for _ in range(CALLERS))))
    rate, cpu = made / (time.perf_counter() - began), micros_each(before, env.cpu_seconds(system), made)
    back_end.close()
    return {
        "per_s": round(rate),
        "cpu_us_each": {name: cpu[name] for name in ("wallet", "postgresql", "driver")},
    }
