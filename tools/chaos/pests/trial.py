"""The pests' part in a run: the settings that they need, their windows, their end, and their figures."""

import math
import os
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from chaos.deployment.cluster import Cluster
from chaos.pests.comparison import FEWEST_PAIRS, Comparison, TimedMove, compare
from chaos.pests.kinds import KINDS, Targets
from chaos.pests.long_logs import BINGO, SOLITAIRE, WITH_BOTS
from chaos.pests.process import pest_process
from tapete.v1 import table_pb2
from tapete_client import Client, TapeteError
from tapete_runtime.config.settings import SERVICES
from testkit.cpu import cpu_of, cpu_with_children

_SPARE_GUESTS = 50
_LOGS = ("bingo_entries", "solitaire_entries")
_SHORTEST_LOG = 1500


class PestTrial:
    def __init__(self, clients: int, pairs: int) -> None:
        self._pairs = pairs
        self._guests_per_hour = clients + _SPARE_GUESTS
        self._began = time.monotonic()
        self._comparison = Comparison()
        self._counts: dict[str, int] = {}

    def settings(self, honest: Mapping[str, Any]) -> dict[str, Any]:
        """The pests play for no stake, and their bingo is slow enough to outlast the run."""
        games = {BINGO: {"stakes": [0], "clock_percent": 10_000}, SOLITAIRE: {"stakes": [0]}}
        limits = {"trusted_proxies": 1, "guests_per_hour": self._guests_per_hour}
        return {**honest, "games": honest["games"] | games, "limits": honest["limits"] | limits}

    @asynccontextmanager
    async def pestering(
        self, system: Cluster, operator: Client, say: Callable[[str], object]
    ) -> AsyncIterator[None]:
        """First compares the windows. The pests then misbehave until the block ends."""
        replicas, lobby = system.replicas.values(), system.of("lobby")[0]
        ports = [
            (each.process.host.ip, port) for each in replicas for port in (each.process.port, each.web_port)
        ]
        targets = Targets(
            system.addresses, system.socket_addresses, ports, (lobby.process.host.ip, lobby.web_port)
        )
        async with pest_process(targets) as pests:
            if self._pairs:
                say("timing moves with and without the pests")
                self._comparison = await compare(pests, self._pairs, partial(_cpu_seconds, system, pests.pid))
            await pests.order("start")
            yield
            self._counts = await pests.order("stop")
        await _void_their_matches(operator)

    def figures(self, moves: Sequence[TimedMove]) -> dict[str, float]:
        names = (*KINDS, "forged_guests", *_LOGS)
        return self._comparison.figures(moves) | {
            f"pests_{name}": self._counts.get(name, 0) for name in names
        }

    def misses(self, moves: Sequence[TimedMove]) -> Iterator[str]:
        """Why the comparison does not show that the pests are cheap enough."""
        yield from self._comparison.problems(moves)
        for name in _LOGS if self._pairs >= FEWEST_PAIRS else ():
            if self._counts[name] < _SHORTEST_LOG:
                yield f"The pests' {name} are {self._counts[name]}, too few for a long log. Is the machine busy?"

    def escapes(self) -> Iterator[str]:
        allowed = self._guests_per_hour * math.ceil((time.monotonic() - self._began) / 3600)
        if (guests := self._counts.get("forged_guests", 0)) > allowed:
            yield f"A pest who forged its address made {guests} guests, and the limit is {allowed}."


def _cpu_seconds(system: Cluster, pests: int) -> dict[str, float]:
    spent = {service: sum(cpu_of(each.pid) for each in system.of(service)) for service in SERVICES}
    others = {"postgresql": cpu_with_children(system.postgres.pid), "pests": cpu_of(pests)}
    return {**spent, **others, "honest_clients": cpu_of(os.getpid())}


async def _void_their_matches(operator: Client) -> None:
    """Or they would be taken for stuck."""
    async for page in operator.pages(operator.table.ListLiveTables, table_pb2.ListLiveTablesRequest()):
        for table in page.tables:
            if table.game in (BINGO, SOLITAIRE, WITH_BOTS):
                request = table_pb2.VoidRequest(table_id=table.table_id, why="The pests have gone.")
                with suppress(TapeteError):  # it has just ended; if not, it is reported as stuck
                    await operator.call(operator.table.Void, request)
