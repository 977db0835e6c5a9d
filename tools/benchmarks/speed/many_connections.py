"""Thousands of WebSockets on one table replica: steady play, a restart, and bingo balls.

The tables are unstaked and opened straight at the table service, which is all that is measured.
"""

import asyncio
import gc
import itertools
import time
from collections import defaultdict
from functools import partial

from benchmarks.speed.drivers.lateness import note_lateness
from benchmarks.speed.drivers.seats import Seat, all_act, in_turns, on_turn, open_tables
from benchmarks.speed.environment import Environment, Row, micros_each, percentiles, rss_mib
from tapete.v1 import table_pb2 as pb
from testkit.processes import DeployedClients

_WARMUP_MOVES = 3
_LOOK_SECONDS, _SLICES = 0.2, 20
"""How often each seat is asked whether to ping, and in how many turns they all are."""
_ROOMS, _ROOM_SEATS = 10, 200


async def measure_crowd(
    env: Environment, system: DeployedClients, connections: int, seconds: float, move_seconds: int = 1
) -> Row:
    """A move is timed from when it was due, so one that a slow answer holds up counts as slow too."""
    latencies, lateness = list[float](), list[float]()
    moves_each, pings = min(round(seconds / move_seconds), 35 - _WARMUP_MOVES), 0

    async def play(seats: list[Seat], first: float) -> None:
        for number in range(-_WARMUP_MOVES, moves_each):
            await asyncio.sleep((due := first + number * move_seconds) - time.perf_counter())
            seat = await on_turn(seats)
            await seat.act(move=seat.latest.legal_moves[0])
            if number >= 0:
                latencies.append(time.perf_counter() - due)

    async def ping(seats: list[Seat]) -> None:
        nonlocal pings
        for turn in itertools.count():
            await asyncio.sleep(_LOOK_SECONDS / _SLICES)
            now = time.perf_counter()
            sent = sum(seat.ping_if_quiet(now) for seat in seats[turn % _SLICES :: _SLICES])
            pings += sent * (now > first)

    tables = await open_tables(system, "brisca", connections // 4, 4, 1, 1000)
    await all_act([seat for seats in tables for seat in seats], ready=pb.Ready())
    gc.freeze()  # or this process would pause to look through its connections
    before, first = env.cpu_seconds(system), time.perf_counter() + _WARMUP_MOVES * move_seconds
    noting = asyncio.create_task(note_lateness(lateness))
    pinging = asyncio.create_task(ping([seat for seats in tables for seat in seats]))
    starts = (first + place * move_seconds / len(tables) for place in range(len(tables)))
    await asyncio.gather(*map(play, tables, starts))
    took = time.perf_counter() - first
    noting.cancel()
    pinging.cancel()
    gc.unfreeze()
    cpu = micros_each(before, env.cpu_seconds(system), len(tables) * (moves_each + _WARMUP_MOVES))
    return {
        "transport": "websocket",
        "table_replicas": 1,
        "connections": connections,
        "move_seconds": move_seconds,
        "moves_per_s": round(len(latencies) / took),
        "pings_per_s": round(pings / took),
        **percentiles(latencies),
        "table_rss_mib": rss_mib(system)["table"],
        "cpu_us_per_move_by_process": cpu,
        "driver_late_p99_ms": percentiles(lateness)["p99_ms"],
        **await _restart(system, tables),
    }


async def _restart(system: DeployedClients, tables: list[list[Seat]]) -> Row:
    """From SIGKILL until every table has confirmed a move of the seat whose turn it was, on a new connection."""
    movers, (process,) = [await on_turn(seats) for seats in tables], system.deployment.processes["table"]

    async def move(seat: Seat) -> None:
        await seat.attach()
        await seat.act(move=seat.latest.legal_moves[0])

    began = time.perf_counter()
    process.stop()
    await asyncio.to_thread(process.start)
    await in_turns(movers, move)
    return {"restart_matches": len(tables), "restart_s": round(time.perf_counter() - began, 2)}


async def measure_balls(env: Environment, seconds: float) -> Row:
    """Four cards a seat, marked by the house, and a ball a second. A ball is timed from when it was due."""
    due: dict[tuple[int, int], int] = {}
    heard: dict[tuple[int, int], list[float]] = defaultdict(list)

    def hear(room: int, update: pb.Update) -> None:
        if update.events and update.events[0].bingo.HasField("ball_called"):
            call = len(update.view.bingo.called)
            heard[room, call].append(time.time())
            due[room, call + 1] = update.deadline_ms

    async with env.tapete() as system:
        rooms = await open_tables(system, "bingo90", _ROOMS, _ROOM_SEATS, 4, 25)
        for room, seats in enumerate(rooms):
            for seat in seats:
                seat.on_update = partial(hear, room)
        await all_act([seat for seats in rooms for seat in seats[1:]], ready=pb.Ready())
        await all_act([seats[0] for seats in rooms], ready=pb.Ready())  # so that all ten start together
        await all_act([seat for seats in rooms for seat in seats], move="auto on")
        await asyncio.sleep(min(seconds, 50))
        whole = [ball for ball, times in heard.items() if len(times) == _ROOM_SEATS and ball in due]
        return {"balls": len(whole), **percentiles([max(heard[ball]) - due[ball] / 1000 for ball in whole])}
