"""Background jobs, which no failure ends."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import structlog

from tapete_rpc.errors import TapeteError

LONGEST_RUN_SECONDS = 90
_MOST_FAULTS = 3
_LEAST_REST_AFTER_FAILURE = 0.2

_log = structlog.get_logger()
_runs: "dict[asyncio.Task[Any] | None, tuple[Job, asyncio.Timeout]]" = {}
"""By task. Not a context variable, or a task that a stuck job had started would keep it alive."""


def note_progress() -> None:
    """If a job is what is running, its time starts afresh."""
    if run := _runs.get(asyncio.current_task()):
        run[0].start_afresh(run[1])


@contextmanager
def stray_cancellation_as_error() -> Iterator[None]:
    """Awaiting a call or task that someone else cancelled raises CancelledError, which would end this task too."""
    try:
        yield
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        raise RuntimeError("Something that this work waited for was cancelled.") from error


class Waker(Protocol):
    def ring(self) -> None: ...

    async def wait(self) -> None: ...


class Job:
    """Work that is run again and again, with `rest` seconds between runs, whatever it raises.

    A run that goes `longest` seconds without `note_progress` is taken to be stuck, and is cancelled. With an
    `alarm`, each run after the first waits for that too, and one that fails rings it.
    """

    def __init__(
        self,
        service: str,
        rest: float,
        work: Callable[[], Awaitable[object]],
        longest: float | None = LONGEST_RUN_SECONDS,
        alarm: Waker | None = None,
    ) -> None:
        self.name = work.__name__
        self.longest = longest
        self._service = service
        self._rest = rest
        self._work = work
        self._alarm = alarm
        self._began: float | None = None
        self._was_stuck = False
        self._faults = 0
        self._last_failure = ""

    @property
    def problem(self) -> str:
        """Empty while it works. A passing error is the trouble of a store or another service, and is not counted."""
        is_overdue = self._began and self.longest and time.monotonic() - self._began > self.longest
        if self._was_stuck or is_overdue:
            return f"The job {self.name} is stuck."
        return f"The job {self.name} keeps failing." if self._faults >= _MOST_FAULTS else ""

    async def run(self) -> None:
        """Until cancelled."""
        while True:
            await self.run_once()
            await asyncio.sleep(max(self._rest, _LEAST_REST_AFTER_FAILURE if self._last_failure else 0))
            if self._alarm:
                if self._last_failure:
                    self._alarm.ring()
                await self._alarm.wait()

    async def run_once(self) -> None:
        self._began, limit = time.monotonic(), asyncio.timeout(self.longest)
        _runs[task := asyncio.current_task()] = self, limit
        try:
            async with limit:
                with stray_cancellation_as_error():
                    await self._work()
        except Exception as error:
            is_passing = isinstance(error, TapeteError) and error.is_passing
            self._was_stuck, self._faults = limit.expired(), 0 if is_passing else self._faults + 1
            if repr(error) != self._last_failure:  # once for an outage, and not for each try
                report = _log.warning if is_passing else _log.exception
                report(
                    "a job failed, and will be tried again",
                    service=self._service,
                    job=self.name,
                    problem=f"It got nowhere for {self.longest} s." if self._was_stuck else str(error),
                )
            self._last_failure = repr(error)
        else:
            self._was_stuck, self._faults, self._last_failure = False, 0, ""
        finally:
            self._began = None
            del _runs[task]

    def start_afresh(self, limit: asyncio.Timeout) -> None:
        if self.longest and not limit.expired():
            self._began = time.monotonic()
            limit.reschedule(asyncio.get_running_loop().time() + self.longest)
