"""Thousands of WebSockets on one table replica: steady play, a restart, and bingo balls.

The tables are unstaked and opened straight at the table service, which is all that is measured.
"""

import asyncio
import gc
import itertools
import time
import uuid
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from benchmarks.speed.environment import Environment, Row, micros_each, percentiles, rss_mib
from benchmarks.speed.raw_socket import RawSocketCall
from tapete.v1 import table_pb2 as pb
from tapete.v1.socket_pb2 import OpenCall
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually
from testkit.processes import DeployedClients

Connecting = TypeVar("Connecting")

_PLAY = "/tapete.v1.TableService/Play"
_WARMUP_SECONDS = 3
_ROOMS, _ROOM_SEATS = 10, 200
_PLANS_A_CALL = 100
_AT_ONCE = 200
_TICK_SECONDS = 0.01


class Seat:
    def __init__(self, system: DeployedClients, table: str, player: str) -> None:
        self.latest = pb.Update()
        self.on_update: Callable[[pb.Update], object] | None = None
        self._address = system.deployment.processes["table"][0].socket_address
        self._opening = OpenCall(
            method=_PLAY,
            token=system.tokens.issue(Role.PLAYER, player, 3600),
            request=pb.PlayRequest(attach=pb.Attach(table_id=table)).SerializeToString(),
        )
        self._waiting: asyncio.Future[None] | None = None
        self._actions = itertools.count()
        self._why_ended = ""

    async def attach(self) -> None:
        self.latest, self._why_ended = pb.Update(), ""
        self._waiting = asyncio.get_running_loop().create_future()
        self._call = await RawSocketCall(self._opening, self._take, self._end).open(self._address)
        await self._waiting

    async def act(self, **action: Any) -> None:
        if self._why_ended:
            raise RuntimeError(self._why_ended)
        self._waiting = asyncio.get_running_loop().create_future()
        self._call.send(pb.PlayRequest(action=pb.Action(id=str(next(self._actions)), **action)))
        await self._waiting

    def _take(self, message: bytes) -> None:
        response = pb.PlayResponse.FromString(message)
        is_first = not self.latest.seq
        if response.HasField("update"):
            self.latest = response.update
            if self.on_update:
                self.on_update(self.latest)
        if self._waiting and not self._waiting.done():
            if response.answer.HasField("refusal"):
                self._waiting.set_exception(RuntimeError(f"An action was refused: {response.answer}"))
            elif response.HasField("answer") or (is_first and self.latest.seq):
                self._waiting.set_result(None)

    def _end(self, why: str) -> None:
        self._why_ended = why
        if self._waiting and not self._waiting.done():
            self._waiting.set_exception(RuntimeError(why))


async def _open(
    system: DeployedClients, game: str, tables: int, seats: int, entry: int, clock_percent: int
) -> list[list[Seat]]:
    """Every seat attached, and none ready."""
    lobby = system.client(Role.SERVICE)
    plans = [
        pb.TablePlan(table_id=uuid.uuid4().hex, game=game, clock_percent=clock_percent, ready_ms=600_000)
        for _ in range(tables)
    ]
    for plan in plans:
        for _ in range(seats):
            plan.seats.add(player_id=uuid.uuid4().hex, entry=entry)

    async def are_open(some: list[pb.TablePlan]) -> bool:
        """A replica that is slow to commit turns new tables away for a moment."""
        answer = await lobby.call(lobby.table.Open, pb.OpenRequest(plans=some))
        return set(answer.states) == {pb.OPEN_STATE_OPENED}

    for start in range(0, tables, _PLANS_A_CALL):
        await eventually(partial(are_open, plans[start : start + _PLANS_A_CALL]))
    opened = [[Seat(system, plan.table_id, seat.player_id) for seat in plan.seats] for plan in plans]
    await in_turns([seat for seats in opened for seat in seats], Seat.attach)
    return opened


async def in_turns(clients: Iterable[Connecting], step: Callable[[Connecting], Awaitable[None]]) -> None:
    """A few hundred at a time, so that the listening socket's queue does not overflow."""
    waiting = iter(clients)

    async def work() -> None:
        for client in waiting:
            await step(client)

    await asyncio.gather(*(work() for _ in range(_AT_ONCE)))


async def _all(seats: Iterable[Seat], **action: Any) -> None:
    await in_turns(seats, partial(Seat.act, **action))


async def _note_lateness(lateness: list[float]) -> None:
    """How late this process's own timers are. The moves' latencies may hold that much of the driver's making."""
    while True:
        due = time.perf_counter() + _TICK_SECONDS
        await asyncio.sleep(_TICK_SECONDS)
        lateness.append(max(0, time.perf_counter() - due))


async def _on_turn(seats: list[Seat]) -> Seat:
    while True:
        newest = max((seat.latest for seat in seats), key=lambda update: update.seq)
        if (seat := seats[newest.waiting_for[0]]).latest.seq == newest.seq:
            return seat
        await asyncio.sleep(0.005)


async def measure_crowd(env: Environment, system: DeployedClients, connections: int, seconds: float) -> Row:
    """A move is timed from when it was due, so one that a slow answer holds up counts as slow too."""
    latencies, lateness = list[float](), list[float]()
    moves_each = min(round(seconds), 35 - _WARMUP_SECONDS)

    async def play(seats: list[Seat], first: float) -> None:
        for number in range(-_WARMUP_SECONDS, moves_each):
            await asyncio.sleep(first + number - time.perf_counter())
            seat = await _on_turn(seats)
            await seat.act(move=seat.latest.legal_moves[0])
            if number >= 0:
                latencies.append(time.perf_counter() - first - number)

    tables = await _open(system, "brisca", connections // 4, 4, 1, 1000)
    await _all([seat for seats in tables for seat in seats], ready=pb.Ready())
    gc.freeze()  # or this process would pause to look through its connections
    before, first = env.cpu_seconds(system), time.perf_counter() + _WARMUP_SECONDS
    noting = asyncio.create_task(_note_lateness(lateness))
    await asyncio.gather(*(play(seats, first + place / len(tables)) for place, seats in enumerate(tables)))
    took = time.perf_counter() - first
    noting.cancel()
    gc.unfreeze()
    cpu = micros_each(before, env.cpu_seconds(system), len(tables) * (moves_each + _WARMUP_SECONDS))
    return {
        "transport": "websocket",
        "table_replicas": 1,
        "connections": connections,
        "moves_per_s": round(len(latencies) / took),
        **percentiles(latencies),
        "table_rss_mib": rss_mib(system)["table"],
        "cpu_us_per_move_by_process": cpu,
        "driver_late_p99_ms": percentiles(lateness)["p99_ms"],
        **await _restart(system, tables),
    }


async def _restart(system: DeployedClients, tables: list[list[Seat]]) -> Row:
    """From SIGKILL until every table has confirmed a move of the seat whose turn it was, on a new connection."""
    movers, (process,) = [await _on_turn(seats) for seats in tables], system.deployment.processes["table"]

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
        rooms = await _open(system, "bingo90", _ROOMS, _ROOM_SEATS, 4, 25)
        for room, seats in enumerate(rooms):
            for seat in seats:
                seat.on_update = partial(hear, room)
        await _all([seat for seats in rooms for seat in seats[1:]], ready=pb.Ready())
        await _all([seats[0] for seats in rooms], ready=pb.Ready())  # so that all ten start together
        await _all([seat for seats in rooms for seat in seats], move="auto on")
        await asyncio.sleep(min(seconds, 50))
        whole = [ball for ball, times in heard.items() if len(times) == _ROOM_SEATS and ball in due]
        return {"balls": len(whole), **percentiles([max(heard[ball]) - due[ball] / 1000 for ball in whole])}
