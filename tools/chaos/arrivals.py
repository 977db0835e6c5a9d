"""Players who arrive, ask once for a seat, and play the match if they get one."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from tapete.v1.events_pb2 import END_KIND_FINISHED
from tapete.v1.table_pb2 import SeatNotice
from tapete_client import Client, MoveRefused, Table, TapeteError

_THINKING = 0.1


@dataclass
class Visit:
    arrived: float
    answered: float = 0
    """When it was seated or refused."""
    finished: float = 0
    error: Exception | None = None
    has_ticket: bool = False
    late_turns: int = 0

    @property
    def was_refused(self) -> bool:
        """In the proper way: with no ticket made, and a time to retry."""
        return (
            isinstance(self.error, TapeteError) and self.error.retry_after is not None and not self.has_ticket
        )


class Arrivals:
    def __init__(self, clients: Sequence[Client], stake: int) -> None:
        self.visits: list[Visit] = []
        self.move_seconds: list[tuple[float, float]] = []
        """When each move was sent, and how long it took to be confirmed."""
        self.not_offered = 0
        """Arrivals that found every client queued or playing."""
        self._idle = deque(clients)
        self._stake = stake
        self._tasks: dict[asyncio.Task[None], Visit] = {}

    async def at_rate(self, per_second: float, seconds: float) -> None:
        """They keep coming, however the system copes."""
        began = time.monotonic()
        for number in range(round(per_second * seconds)):
            if (wait := began + number / per_second - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            self._arrive()

    async def keeping(self, present: int, seconds: float) -> None:
        """One comes for each who goes."""
        for _ in range(round(seconds * 10)):
            for _ in range(min(present - len(self._tasks), 10)):
                self._arrive()
            await asyncio.sleep(0.1)

    async def finish(self, seconds: float) -> None:
        """An odd player has nobody to play, and gives up."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while len(self._tasks) > 1 or any(visit.answered for visit in self._tasks.values()):
                    await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
                if self._tasks:
                    self.visits.remove(*self._tasks.values())
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def served_since(self, then: float) -> float:
        """Players a second."""
        return sum(visit.finished > then for visit in self.visits) / (time.monotonic() - then)

    def _arrive(self) -> None:
        if not self._idle:
            self.not_offered += 1
            return
        self.visits.append(visit := Visit(time.monotonic()))
        task = asyncio.create_task(self._visit(self._idle.popleft(), visit))
        self._tasks[task] = visit
        task.add_done_callback(self._tasks.pop)

    async def _visit(self, client: Client, visit: Visit) -> None:
        def on_ticket(_: object) -> None:
            visit.has_ticket, client.patience = True, 60

        client.patience = 0  # or the SDK would wait out a refusal, and hide it
        try:
            table = await client.join("domino-express", self._stake, seats=2, on_ticket=on_ticket)
            visit.answered = time.monotonic()
            await self._play(table, visit)
        except Exception as error:
            visit.error, visit.answered = error, visit.answered or time.monotonic()
        client.patience = 60
        self._idle.append(client)

    async def _play(self, table: Table, visit: Visit) -> None:
        async for update in table.updates():
            visit.late_turns += (
                update.notice.kind == SeatNotice.KIND_LATE and update.notice.seat == table.seat
            )
            if update is table.latest and update.legal_moves:
                await asyncio.sleep(_THINKING)
                sent = time.monotonic()
                with suppress(MoveRefused):
                    await table.move(update.legal_moves[0])
                self.move_seconds.append((sent, time.monotonic() - sent))
        if table.ending and table.ending.kind == END_KIND_FINISHED:
            visit.finished = time.monotonic()
