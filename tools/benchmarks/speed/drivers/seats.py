"""Seats on bare sockets, and unstaked tables of them that are opened straight at the table service."""

import asyncio
import itertools
import time
import uuid
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from benchmarks.speed.drivers.raw_socket import RawSocketCall
from tapete.v1 import table_pb2 as pb
from tapete.v1.socket_pb2 import OpenCall
from tapete_client.pings import QUIET_SECONDS
from tapete_runtime.auth.tokens import Role
from testkit.harness import eventually
from testkit.processes import DeployedClients

Connecting = TypeVar("Connecting")

_PLAY = "/tapete.v1.TableService/Play"
_PLANS_A_CALL = 100
_AT_ONCE = 200
_PING = pb.PlayRequest(ping=pb.Ping())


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
        self._quiet_since = 0.0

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

    def ping_if_quiet(self, now: float) -> bool:
        """As the SDKs do, though it never leaves. Tells whether it did."""
        if is_quiet := now > self._quiet_since + QUIET_SECONDS:
            self._quiet_since = now
            self._call.send(_PING)
        return is_quiet

    def _take(self, message: bytes) -> None:
        self._quiet_since = time.perf_counter()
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


async def open_tables(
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


async def all_act(seats: Iterable[Seat], **action: Any) -> None:
    await in_turns(seats, partial(Seat.act, **action))


async def on_turn(seats: list[Seat]) -> Seat:
    while True:
        newest = max((seat.latest for seat in seats), key=lambda update: update.seq)
        if (seat := seats[newest.waiting_for[0]]).latest.seq == newest.seq:
            return seat
        await asyncio.sleep(0.005)
