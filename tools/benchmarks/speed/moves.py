"""The peers' workload, tables of Brisca in a closed loop: on each server in turn, and on several table replicas."""

from collections.abc import AsyncIterator, Sequence
from importlib.metadata import version

from benchmarks.speed.drivers import python_driver
from benchmarks.speed.drivers.node_driver import NodeDriver
from benchmarks.speed.environment import Environment, Row

TRANSPORTS = ("websocket", "grpc")
SETUPS = ("websocket", "boardgameio-memory", "grpc", "boardgameio-postgres", "colyseus")
"""Each of ours runs next to the peer that its targets name, so that a machine's drift falls on both."""
REPLICAS = (1, 2, 4)


async def beside_the_peers(
    env: Environment, driver: NodeDriver, setups: Sequence[str], table_replicas: int
) -> AsyncIterator[Row]:
    for setup in setups:
        env.sql("CHECKPOINT")
        if setup in TRANSPORTS:
            yield await _measure_tapete(env, driver, setup, table_replicas)
        else:
            yield await driver.measure_peer(env, setup)


async def on_more_replicas(env: Environment, driver: NodeDriver) -> AsyncIterator[Row]:
    for table_replicas in REPLICAS:
        yield await _measure_tapete(env, driver, "websocket", table_replicas)


async def _measure_tapete(env: Environment, driver: NodeDriver, transport: str, table_replicas: int) -> Row:
    async with env.tapete(table_replicas=table_replicas) as system:
        if transport == "websocket":
            figures = await driver.measure_tapete(env, system)
        else:
            figures = await python_driver.measure(env, system, driver.tables, driver.warmup, driver.seconds)
    return {
        "peer": "tapete",
        "version": version("tapete"),
        "store": "postgresql",
        "durable": True,
        "mode": "fresh",
        "tables": driver.tables,
        "transport": transport,
        "table_replicas": table_replicas,
        **figures,
    }
