"""Thousands of connections on one table replica: steady play, a restart, and bingo balls.

The tables are unstaked and opened straight at the table service, which is all that is measured.
"""

import asyncio
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from benchmarks.speed.environment import Environment, Row, micros_each, percentiles, rss_mib
from benchmarks.speed.raw_grpc import RawGrpcConnection
from tapete.v1 import table_pb2 as pb
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually
from testkit.processes import DeployedClients

_PLAY = "/tapete.v1.TableService/Play"
_WARMUP_SECONDS = 3
_ROOMS, _ROOM_SEATS = 10, 200


class Seat:
    def __init__(self, system: DeployedClients, table: str, player: str) -> None:
        self.latest = pb.Update()
        self.on_update: Callable[[pb.Update], object] | None = None
        self._address, self._table = system.deployment.processes["table"][0].address, table
        self._token = system.tokens.issue(Role.PLAYER, player, 3600)
        self._waiting: asyncio.Future[None] | None = None

    async def attach(self) -> None:
        self.connection = await RawGrpcConnection.to(self._address, self._token)
        self.latest, self._waiting = pb.Update(), asyncio.get_running_loop().create_future()
        self._stream = self.connection.open(
            _PLAY, pb.PlayRequest(attach=pb.Attach(table_id=self._table)), self._take
        )
        await self._waiting

    async def act(self, **action: Any) -> None:
        self._waiting = asyncio.get_running_loop().create_future()
        self.connection.send(
            self._stream, pb.PlayRequest(action=pb.Action(id=uuid.uuid4().hex[:10], **action))
        )
        await self._waiting

    def _take(self, message: bytes | None) -> None:
        response = pb.PlayResponse.FromString(message or b"")
        is_first = not self.latest.seq
        if response.HasField("update"):
            self.latest = response.update
            if self.on_update:
                self.on_update(self.latest)
        if self._waiting and not self._waiting.done():
            if message is None or response.answer.HasField("refusal"):
                self._waiting.set_exception(RuntimeError(f"The stream ended, or refused: {response}"))
            elif response.HasField("answer") or (is_first and self.latest.seq):
                self._waiting.set_result(None)


async def _open(
    system: DeployedClients, game: str, tables: int, seats: int, entry: int, clock_percent: int
) -> list[list[Seat]]:
    """Every seat attached, and none ready."""
    lobby, opened = system.client(Role.SERVICE), []
    for _ in range(tables):
        plan = pb.TablePlan(
            table_id=uuid.uuid4().hex, game=game, clock_percent=clock_percent, ready_ms=600_000
        )
        for _ in range(seats):
            plan.seats.add(player_id=uuid.uuid4().hex, entry=entry)

        async def is_open(plan: pb.TablePlan = plan) -> bool:
            answer = await lobby.call(lobby.table.Open, pb.OpenRequest(plans=[plan]))
            return bool(answer.states[0] == pb.OPEN_STATE_OPENED)

        await eventually(is_open)
        opened.append([Seat(system, plan.table_id, seat.player_id) for seat in plan.seats])
        await asyncio.gather(*(seat.attach() for seat in opened[-1]))
    return opened


async def _all(seats: Sequence[Seat], **action: Any) -> None:
    for start in range(0, len(seats), 200):
        await asyncio.gather(*(seat.act(**action) for seat in seats[start : start + 200]))


async def _on_turn(seats: list[Seat]) -> Seat:
    while True:
        newest = max((seat.latest for seat in seats), key=lambda update: update.seq)
        if (seat := seats[newest.waiting_for[0]]).latest.seq == newest.seq:
            return seat
        await asyncio.sleep(0.005)


async def measure_crowd(env: Environment, connections: int, seconds: float) -> Row:
    """A move is timed from when it was due, so one that a slow answer holds up counts as slow too."""
    latencies, moves_each = [], min(round(seconds), 35 - _WARMUP_SECONDS)

    async def play(seats: list[Seat], first: float) -> None:
        for number in range(-_WARMUP_SECONDS, moves_each):
            await asyncio.sleep(first + number - time.perf_counter())
            seat = await _on_turn(seats)
            await seat.act(move=seat.latest.legal_moves[0])
            if number >= 0:
                latencies.append(time.perf_counter() - first - number)

    async with env.tapete() as system:
        tables = await _open(system, "brisca", connections // 4, 4, 1, 1000)
        await _all([seat for seats in tables for seat in seats], ready=pb.Ready())
        before, first = env.cpu_seconds(system), time.perf_counter() + 1 + _WARMUP_SECONDS
        await asyncio.gather(
            *(play(seats, first + place / len(tables)) for place, seats in enumerate(tables))
        )
        took = time.perf_counter() - first
        cpu = micros_each(before, env.cpu_seconds(system), len(tables) * (moves_each + _WARMUP_SECONDS))
        return {
            "connections": connections,
            "moves_per_s": round(len(latencies) / took),
            **percentiles(latencies),
            "table_rss_mib": rss_mib(system)["table"],
            "cpu_us_per_move_by_process": cpu,
            **await _restart(system, tables),
        }


async def _restart(system: DeployedClients, tables: list[list[Seat]]) -> Row:
    """From SIGKILL until every table has confirmed a move of the seat whose turn it was, on a new connection."""
    movers, (process,) = [await _on_turn(seats) for seats in tables], system.deployment.processes["table"]
    at_once = asyncio.Semaphore(200)

    async def move(seat: Seat) -> None:
        async with at_once:
            await seat.attach()
            await seat.act(move=seat.latest.legal_moves[0])

    began = time.perf_counter()
    process.stop()
    await asyncio.to_thread(process.start)
    await asyncio.gather(*map(move, movers))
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
