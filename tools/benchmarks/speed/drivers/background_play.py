"""Tables that each move once a second, to show what some other work costs their players."""

import asyncio
import gc
import time
from collections.abc import Awaitable, Callable

from benchmarks.speed.drivers.seats import Seat, all_act, on_turn, open_tables
from benchmarks.speed.environment import Row, percentiles
from tapete.v1 import table_pb2
from testkit.processes import DeployedClients

_WARMUP_SECONDS = 2
_MOST_SECONDS = 25
"""With a quiet spell before it, under the 40 moves that a match of Brisca has."""


async def dealt_tables(system: DeployedClients, count: int) -> list[list[Seat]]:
    tables = await open_tables(system, "brisca", count, 4, 1, 10_000)
    await all_act([seat for seats in tables for seat in seats], ready=table_pb2.Ready())
    return tables


async def beside_moves(
    tables: list[list[Seat]], work: Callable[[], Awaitable[object]]
) -> tuple[float, float, list[float]]:
    """Gives when the work began and ended, and the latency of each move that fell due in between.

    Each table moves once a second. A move is timed from when it was due.
    """
    moves: list[tuple[float, float]] = []
    ended = float("inf")

    async def play(seats: list[Seat], due: float) -> None:
        while due < ended:
            await asyncio.sleep(due - time.perf_counter())
            seat = await on_turn(seats)
            await seat.act(move=seat.latest.legal_moves[0])
            moves.append((due, time.perf_counter() - due))
            due += 1

    gc.freeze()  # or this process would pause to look through its connections
    async with asyncio.TaskGroup() as group:
        first = time.perf_counter()
        for place, seats in enumerate(tables):
            group.create_task(play(seats, first + place / len(tables)))
        await asyncio.sleep(_WARMUP_SECONDS)
        began = time.perf_counter()
        await asyncio.wait_for(work(), _MOST_SECONDS)
        ended = time.perf_counter()
    gc.unfreeze()
    return began, ended, [latency for due, latency in moves if began <= due <= ended]


def compared(without: list[float], during: list[float]) -> Row:
    usual, slowed = percentiles(without), percentiles(during)
    return {
        "moves_without": len(without),
        "moves_during": len(during),
        **{f"{name}_without": figure for name, figure in usual.items()},
        **{f"{name}_during": figure for name, figure in slowed.items()},
        "p99_ratio": round(slowed["p99_ms"] / usual["p99_ms"], 2),
    }
