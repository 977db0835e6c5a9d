"""A rolling upgrade from release 0.1.0, by the steps of the manual, while the crowd plays."""

import asyncio
from collections.abc import Callable

from chaos.clients.crowd import Crowd
from chaos.deployment.cluster import Cluster
from chaos.faults.injector import FaultInjector
from chaos.faults.schedule import Fault
from chaos.waiting import comes_true
from testkit.processes import command

_MOVES_A_STEP = 200
"""Confirmed before each step, so that every mix of old and new replicas is played on."""


class RollingUpgrade:
    def __init__(
        self, cluster: Cluster, crowd: Crowd, injector: FaultInjector, say: Callable[[str], object]
    ) -> None:
        self.figures: dict[str, int] = {}
        self._cluster = cluster
        self._crowd = crowd
        self._injector = injector
        self._say = say

    async def carry_out(self) -> None:
        await self._let_them_play()
        before = len(self._crowd.timed_moves)
        await self._admin("migrate")
        # Each service's first, and then each one's second: so old and new of every service meet.
        for replica in sorted(self._cluster.replicas.values(), key=lambda each: each.name.split("-")[1]):
            await self._let_them_play()
            replica.upgrade()
            stopping = "time_terminate" if replica.service == "table" else "terminate"
            await self._injector.inject([Fault(stopping, replica.name)])
        await self._let_them_play()
        await self._admin("upgrade", "finish")
        self.figures = {
            "moves_before_upgrade": before,
            "moves_during_upgrade": len(self._crowd.timed_moves) - before,
        }

    async def _let_them_play(self) -> None:
        enough = len(self._crowd.timed_moves) + _MOVES_A_STEP

        async def have_played() -> bool:
            return len(self._crowd.timed_moves) >= enough

        if not await comes_true(have_played, 60):
            self._injector.problems.append("Play all but stopped for a minute during the upgrade.")

    async def _admin(self, *words: str) -> None:
        self._say(f"tapete admin {' '.join(words)}")
        done = await asyncio.to_thread(command, "admin", *words, settings=self._cluster.deployment.settings)
        if done.returncode:
            raise RuntimeError(f"`tapete admin {' '.join(words)}` failed: {done.stderr}")
