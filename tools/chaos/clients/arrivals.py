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
class JoinAttempt:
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
        self.attempts: list[JoinAttempt] = []
        self.move_seconds: list[tuple[float, float]] = []
        """When each move was sent, and how long it took to be confirmed."""
        self.not_offered = 0
        """Arrivals that found every client queued or playing."""
        self._idle = deque(clients)
        self._stake = stake
        self._tasks: dict[asyncio.Task[None], JoinAttempt] = {}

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
                while len(self._tasks) > 1 or any(attempt.answered for attempt in self._tasks.values()):
                    await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
                if self._tasks:
                    self.attempts.remove(*self._tasks.values())
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def served_since(self, then: float) -> float:
        """Players a second."""
        return sum(attempt.finished > then for attempt in self.attempts) / (time.monotonic() - then)

    def _arrive(self) -> None:
        if not self._idle:
            self.not_offered += 1
            return
        self.attempts.append(attempt := JoinAttempt(time.monotonic()))
        task = asyncio.create_task(self._attempt(self._idle.popleft(), attempt))
        self._tasks[task] = attempt
        task.add_done_callback(self._tasks.pop)

    async def _attempt(self, client: Client, attempt: JoinAttempt) -> None:
        def on_ticket(_: object) -> None:
            attempt.has_ticket, client.patience = True, 60

        client.patience = 0  # or the SDK would wait out a refusal, and hide it
        try:
            table = await client.join("domino-express", self._stake, seats=2, on_ticket=on_ticket)
            attempt.answered = time.monotonic()
            await self._play(table, attempt)
        except Exception as error:
            attempt.error, attempt.answered = error, attempt.answered or time.monotonic()
        client.patience = 60
        self._idle.append(client)

    async def _play(self, table: Table, attempt: JoinAttempt) -> None:
        async for update in table.updates():
            attempt.late_turns += (
                update.notice.kind == SeatNotice.KIND_LATE and update.notice.seat == table.seat
            )
            if update is table.latest and update.legal_moves:
                await asyncio.sleep(_THINKING)
                sent = time.monotonic()
                with suppress(MoveRefused):
                    await table.move(update.legal_moves[0])
                self.move_seconds.append((sent, time.monotonic() - sent))
        if table.ending and table.ending.kind == END_KIND_FINISHED:
            attempt.finished = time.monotonic()
