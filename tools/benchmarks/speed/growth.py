"""Two deployments side by side, one with ten times the other's stored matches and postings."""

import asyncio
import random
import statistics
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from benchmarks.speed.drivers.python_driver import Load
from benchmarks.speed.environment import Environment, Row
from tapete.v1 import records_pb2, records_pb2_grpc, wallet_pb2
from tapete_client import Client

_PLAYERS = 200
_PAGE = 10
_READS_A_PLAYER = 3


async def measure(env: Environment, matches: int) -> list[Row]:
    """`matches` is the small store's size. The probes play a tenth of that on each, and are counted in it."""
    urls, probes = [env.new_database(), env.new_database()], matches // 10
    for url, size in zip(urls, (matches - probes, 10 * matches), strict=True):
        async with _same_players(env, url) as players, Load().of(players, finish=True):
            while env.stored(url)["matches"] < size:  # noqa: ASYNC110 - another process fills it
                await asyncio.sleep(0.5)
    env.sql("CHECKPOINT")
    async with _same_players(env, urls[0]) as on_small, _same_players(env, urls[1]) as on_large:
        medians = await _probe([on_small, on_large], probes)
    return [{**figures, **env.stored(url)} for url, figures in zip(urls, medians, strict=True)]


@asynccontextmanager
async def _same_players(env: Environment, url: str) -> AsyncIterator[list[Client]]:
    async with env.tapete(url) as system:
        players = [system.client() for _ in range(_PLAYERS)]
        await asyncio.gather(*(player.sign_in_guest(f"{place:032}") for place, player in enumerate(players)))
        yield players


def _history(player: Client) -> Awaitable[object]:
    records = records_pb2_grpc.RecordServiceStub(player.channel("lobby"))
    return player.call(records.ListMatches, records_pb2.ListMatchesRequest(page_size=_PAGE))


def _statement(player: Client) -> Awaitable[object]:
    return player.call(player.wallet.ListStatement, wallet_pb2.ListStatementRequest(page_size=_PAGE))


async def _probe(players: list[list[Client]], matches: int) -> list[Row]:
    """One thing at a time and each side in turn, so that nothing queues and a machine's drift falls on both."""
    loads = [Load(), Load()]
    took = [defaultdict(list, move_ms=load.latencies, join_ms=load.joins) for load in loads]
    for _ in range(matches):
        for side in random.sample(range(2), 2):
            await asyncio.gather(*map(loads[side].play_a_match, random.sample(players[side], 4)))
    reads: dict[str, Callable[[Client], Awaitable[object]]] = {
        "balance_ms": Client.balance,
        "history_ms": _history,
        "statement_ms": _statement,
    }
    for name, read in reads.items():
        for place in [*range(_PLAYERS)] * _READS_A_PLAYER:
            for side in random.sample(range(2), 2):
                began = time.perf_counter()
                await read(players[side][place])
                took[side][name].append(time.perf_counter() - began)
    return [
        {name: round(statistics.median(times) * 1000, 3) for name, times in side.items()} for side in took
    ]
