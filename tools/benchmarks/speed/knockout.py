"""The first round of a large knockout: how soon it is seated, and what that costs the moves at other tables."""

import asyncio
import time
from collections.abc import Callable
from functools import partial

from benchmarks.speed.drivers.background_play import beside_moves, compared, dealt_tables
from benchmarks.speed.drivers.lateness import note_lateness
from benchmarks.speed.drivers.raw_socket import RawSocketCall
from benchmarks.speed.drivers.seats import Seat, in_turns
from benchmarks.speed.environment import Row
from tapete.v1 import lobby_pb2, table_pb2
from tapete.v1.socket_pb2 import OpenCall
from tapete_client import Client, tournament_terms
from tapete_client.support import client_support
from testkit.harness import SOCKET
from testkit.processes import DeployedClients

_JOIN = "/tapete.v1.LobbyService/Join"
_NAME = "bench"
_QUIET_SECONDS = 8


class _Entrant:
    """It waits and sits down by bare sockets. The SDK only enters for it."""

    def __init__(self, system: DeployedClients) -> None:
        self.seated_at = 0.0
        self._system = system
        self._ticket = lobby_pb2.Ticket()
        self._why_ended = ""
        self._news = asyncio.Event()

    async def sign_in(self) -> None:
        self._client: Client = await self._system.guest(transport=SOCKET)

    async def enter(self) -> None:
        """Until it has a ticket."""
        await self._client.tournaments.enter(_NAME)
        request = lobby_pb2.JoinRequest(tournament_id=_NAME, support=client_support())
        call = OpenCall(method=_JOIN, token=self._client.token, request=request.SerializeToString())
        lobby = self._system.deployment.processes["lobby"][0]
        await RawSocketCall(call, self._take, self._end).open(lobby.socket_address)
        await self._until(lambda: self._ticket.id)
        await self._client.close()

    async def sit_down(self) -> None:
        await self._until(lambda: self._ticket.table_id)
        seat = Seat(self._system, self._ticket.table_id, self._client.player_id)
        await seat.attach()
        await seat.act(ready=table_pb2.Ready())

    async def _until(self, is_so: Callable[[], object]) -> None:
        while not is_so():
            if self._why_ended:
                raise RuntimeError(f"An entrant got no seat. {self._why_ended}")
            self._news.clear()
            await self._news.wait()

    def _take(self, message: bytes) -> None:
        if message:
            self._ticket = lobby_pb2.JoinResponse.FromString(message).ticket
        if self._ticket.table_id and not self.seated_at:
            self.seated_at = time.perf_counter()
        self._news.set()

    def _end(self, why: str) -> None:
        self._why_ended = why
        self._news.set()


async def measure(
    system: DeployedClients, entrants: int, other_tables: int, quiet_seconds: float = _QUIET_SECONDS
) -> Row:
    """The knockout starts when it is full, so the time is from when its last entry is sent.

    `entrants` is a power of two, so that nobody has a bye.
    """
    tables = await dealt_tables(system, other_tables)
    *_, without = await beside_moves(tables, partial(asyncio.sleep, quiet_seconds))

    terms = tournament_terms("knockout", "brisca", seats=2, entry=100, most_entrants=entrants)
    await system.operator().tournaments.create(_NAME, terms, "A benchmark.")
    everyone = [_Entrant(system) for _ in range(entrants)]
    await in_turns(everyone, _Entrant.sign_in)
    await in_turns(everyone[:-1], _Entrant.enter)

    lateness: list[float] = []

    async def first_round() -> None:
        noting = asyncio.create_task(note_lateness(lateness))
        await asyncio.gather(everyone[-1].enter(), *(each.sit_down() for each in everyone))
        noting.cancel()

    began, ended, during = await beside_moves(tables, first_round)
    return {
        "entrants": entrants,
        "other_tables": other_tables,
        "seated_s": round(max(each.seated_at for each in everyone) - began, 2),
        "playing_s": round(ended - began, 2),
        **compared(without, during),
        "driver_late_max_ms": round(1000 * max(lateness, default=0), 2),
    }
