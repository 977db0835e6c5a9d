"""A long run at a steady rate, and then the store that it has filled beside one a tenth its size."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator, Awaitable, Callable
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
_PROBE_SECONDS = 10
_PAGE = 20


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
    tenth = _stored(rig, large)["matches"] / 10 - runs * _PROBE_SECONDS * MATCHES_A_SECOND
    async with _same_players(rig, small) as (_, players), Load().of(players):
        while _stored(rig, small)["matches"] < tenth:  # noqa: ASYNC110 - another process fills it
            await asyncio.sleep(1)
    for run in range(1, runs + 1):
        for name, url in (("small", small), ("large", large)):
            yield {"store": name, "run": run, **await _probe(rig, url), **_stored(rig, url)}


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
    }
    (row,) = rig.sql("SELECT " + ", ".join(f"({query})" for query in counts.values()), url)
    return dict(zip(counts, row, strict=True))


async def _probe(rig: Rig, url: str) -> Row:
    def history(player: Client) -> Awaitable[object]:
        records = records_pb2_grpc.RecordServiceStub(player.channel("lobby"))
        return player.call(records.ListMatches, records_pb2.ListMatchesRequest(page_size=_PAGE))

    def statement(player: Client) -> Awaitable[object]:
        return player.call(player.wallet.ListStatement, wallet_pb2.ListStatementRequest(page_size=_PAGE))

    async with _same_players(rig, url) as (system, players):
        load = Load(_PAUSE)
        async with load.of(players):
            await asyncio.sleep(_PAUSE)
            row = await window(rig, system, load, _PROBE_SECONDS)
        return {
            "move_ms": row["p50_ms"],
            "join_ms": row["join_p50_ms"],
            "server_cpu_us_per_move": row["server_cpu_us_per_move"],
            "balance_ms": await _median_ms(players, Client.balance),
            "history_ms": await _median_ms(players, history),
            "statement_ms": await _median_ms(players, statement),
        }


async def _median_ms(players: list[Client], call: Callable[[Client], Awaitable[object]]) -> float:
    took = []
    for player in players * 5:
        began = time.perf_counter()
        await call(player)
        took.append(time.perf_counter() - began)
    return round(statistics.median(took) * 1000, 3)
