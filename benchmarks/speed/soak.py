"""A long run at a steady rate, and then the store that it has filled beside one a tenth its size."""

import asyncio
import random
import statistics
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from typing import Any

from benchmarks.speed.moves import Load, window
from benchmarks.speed.rig import Rig, Row, namespace_of, rss_mib
from tapete.v1 import records_pb2, records_pb2_grpc, wallet_pb2
from tapete_client import Client
from tapete_runtime.settings import SERVICES

PLAYERS = 200
MATCHES_A_SECOND = 5
_PAUSE = PLAYERS / 4 / MATCHES_A_SECOND
_SAMPLES = 30
_PROBE_SECONDS = 15
_PAGE = 10


async def measure(rig: Rig, minutes: float, runs: int) -> AsyncIterator[Row]:
    large, small = rig.new_database(), rig.new_database()
    async with _same_players(rig, large) as (system, players):
        load, began = Load(_PAUSE), time.monotonic()
        async with load.of(players):
            for _ in range(_SAMPLES):
                row = await window(rig, system, load, minutes * 60 / _SAMPLES)
                minute = round((time.monotonic() - began) / 60, 1)
                yield {"minute": minute, **_stored(rig, large), "rss_mib": rss_mib(system), **row}
    # The probes add to both stores, so the small one starts short of a tenth.
    tenth = _stored(rig, large)["matches"] / 10 - (runs * _PROBE_SECONDS + 2 * _PAUSE) * MATCHES_A_SECOND
    async with _same_players(rig, small) as (_, players), Load().of(players):
        while _stored(rig, small)["matches"] < tenth:  # noqa: ASYNC110 - another process fills it
            await asyncio.sleep(1)
    async with _same_players(rig, small) as on_small, _same_players(rig, large) as on_large:
        medians = await _probe([on_small[1], on_large[1]], runs)
    for name, url, figures in zip(("small", "large"), (small, large), medians, strict=True):
        yield {"store": name, **figures, **_stored(rig, url)}


@asynccontextmanager
async def _same_players(rig: Rig, url: str) -> AsyncIterator[tuple[Any, list[Client]]]:
    async with rig.tapete(url) as system:
        players = [system.client() for _ in range(PLAYERS)]
        await asyncio.gather(*(player.sign_in_guest(f"{place:032}") for place, player in enumerate(players)))
        yield system, players


def _stored(rig: Rig, url: str) -> Row:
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
    (row,) = rig.sql("SELECT " + ", ".join(f"({query})" for query in counts.values()), url)
    return dict(zip(counts, row, strict=True))


def _history(player: Client) -> Awaitable[object]:
    records = records_pb2_grpc.RecordServiceStub(player.channel("lobby"))
    return player.call(records.ListMatches, records_pb2.ListMatchesRequest(page_size=_PAGE))


def _statement(player: Client) -> Awaitable[object]:
    return player.call(player.wallet.ListStatement, wallet_pb2.ListStatementRequest(page_size=_PAGE))


async def _probe(crowds: list[list[Client]], runs: int) -> list[Row]:
    """Two deployments at once, so that a machine whose speed drifts treats them alike."""
    loads = [Load(_PAUSE) for _ in crowds]
    async with loads[0].of(crowds[0]), loads[1].of(crowds[1]):
        await asyncio.sleep(_PAUSE)
        for load in loads:
            load.latencies, load.joins = [], []
        await asyncio.sleep(runs * _PROBE_SECONDS)
        took = [{"move_ms": load.latencies[:], "join_ms": load.joins[:]} for load in loads]
    for name, call in (
        ("balance_ms", Client.balance),
        ("history_ms", _history),
        ("statement_ms", _statement),
    ):
        for pair in [*zip(*crowds, strict=True)] * runs * 2:
            for side, player in random.sample([*enumerate(pair)], 2):
                began = time.perf_counter()
                await call(player)
                took[side].setdefault(name, []).append(time.perf_counter() - began)
    return [
        {name: round(statistics.median(times) * 1000, 3) for name, times in side.items()} for side in took
    ]
