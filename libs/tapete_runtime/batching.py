"""Doing many callers' work in one go, which is what makes a commit or a call cheap."""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine, Sequence
from typing import Any, Generic, TypeVar

from tapete_rpc.errors import overloaded
from tapete_runtime.jobs import stray_cancellation_as_error
from tapete_runtime.limits.metering import Payer, Split, metered, running_payer

In = TypeVar("In")
Out = TypeVar("Out")

_BURST = 8


class Pace:
    """One run for each `interval`, but for a few at once after a quiet spell.

    So it costs a quiet service no time, and makes a busy one's batches large.
    """

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._used_until = 0.0

    async def wait(self) -> None:
        now = asyncio.get_running_loop().time()
        self._used_until = max(self._used_until, now) + self._interval
        if (rest := self._used_until - now - _BURST * self._interval) > 0:
            await asyncio.sleep(rest)


class Batcher(Generic[In, Out]):
    """Runs one batch at a time: whatever has been submitted since the last began.

    `run` gives a result for each item, or an exception for one that fails alone. A batch that has begun always
    finishes, even if its callers have gone. Batches that are not full keep to the `Pace` of `interval`.
    Its callers share what a batch costs.
    """

    def __init__(
        self,
        what: str,
        run: Callable[[list[In]], Coroutine[Any, Any, Sequence[Out | Exception]]],
        *,
        largest: int = 500,
        most_waiting: int = 10_000,
        interval: float = 0,
    ) -> None:
        self._what = what
        self._run = run
        self._largest = largest
        self._most_waiting = most_waiting
        self._pace = Pace(interval)
        self._waiting: deque[tuple[Sequence[In], asyncio.Future[Sequence[Out | Exception]], Payer | None]] = (
            deque()
        )
        self._count = 0
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, item: In) -> Out:
        (result,) = await self.submit_all([item])
        if isinstance(result, Exception):
            raise result
        return result

    async def submit_all(self, items: Sequence[In]) -> Sequence[Out | Exception]:
        """The items go into one batch, in order."""
        if not items:
            return []
        if self._count >= self._most_waiting:
            raise overloaded(self._what)
        results: asyncio.Future[Sequence[Out | Exception]] = asyncio.get_running_loop().create_future()
        self._waiting.append((items, results, running_payer()))
        self._count += len(items)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await results

    async def _work(self) -> None:
        while self._waiting:
            if self._count < self._largest:
                await self._pace.wait()
            await self._run_one()

    async def _run_one(self) -> None:
        batch: list[In] = []
        callers, payers = [], []
        while self._waiting and len(batch) < self._largest:
            items, future, payer = self._waiting.popleft()
            payers.append(payer)
            callers.append((future, slice(len(batch), len(batch) + len(items))))
            batch += items
        self._count -= len(batch)
        cost = Split(payers)
        try:
            with stray_cancellation_as_error():
                results = await metered(self._run(batch), cost if any(payers) else None)
            shares = [(future, results[own]) for future, own in callers]
        except Exception as error:
            for future, _ in callers:
                if not future.done():
                    future.set_exception(error)
        else:
            for future, share in shares:
                if not future.done():
                    future.set_result(share)
        cost.settle()
