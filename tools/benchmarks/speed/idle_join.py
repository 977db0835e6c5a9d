"""How long the player who fills a table waits for a seat, when the server has nothing else to do."""

import asyncio
import secrets
import time

from benchmarks.speed.drivers.python_driver import STAKE
from benchmarks.speed.environment import Environment, Row, micros_each, percentiles
from tapete.v1 import lobby_pb2, table_pb2
from tapete_client import Client
from tapete_client.connection import read

_REST_S = 1
_IDLE_S = 10


async def measure(env: Environment, tables: int) -> Row:
    """Three players wait for staked Brisca, and the time is from the fourth's `Join` until its ticket is seated."""
    async with env.tapete() as system:
        operator, players, waits = system.operator(), await system.guests(4), []
        before = env.cpu_seconds(system)
        await asyncio.sleep(_IDLE_S)
        idle = micros_each(before, env.cpu_seconds(system), _IDLE_S)
        del idle["driver"]
        for _ in range(tables):
            waiting = asyncio.gather(*map(_table_of, players[:3]))
            await asyncio.sleep(_REST_S)
            began = time.perf_counter()
            table_id = await _table_of(players[3])
            waits.append(time.perf_counter() - began)
            await waiting
            await operator.call(
                operator.table.Void, table_pb2.VoidRequest(table_id=table_id, why="Measured.")
            )
        return {"tables": tables, **percentiles(waits), "idle_cpu_us_per_s_by_process": idle}


async def _table_of(player: Client) -> str:
    request = lobby_pb2.JoinRequest(game="brisca", stake=STAKE, seed_hash=secrets.token_bytes(32))
    stream, table_id = player.lobby.Join(request, metadata=player.metadata), ""
    while response := await read(stream):
        table_id = response.ticket.table_id
    if not table_id:
        raise RuntimeError("A ticket closed without a seat.")
    return table_id
