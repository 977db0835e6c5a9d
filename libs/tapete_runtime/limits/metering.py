"""Measuring the CPU that a call's own task uses, and the prices of the work that cannot be measured there.

Prices are seconds of CPU on the machine of `docs/performance.md`.
"""

import itertools
import time
import types
from collections.abc import Coroutine, Generator, Sequence
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")

CALL = 400e-6
MESSAGE_IN = 250e-6
"""An action's part in a commit is included."""
MESSAGE_OUT = 80e-6
BYTE = 3e-9
STATEMENT = 200e-6
SERVICE_CALL = 2e-3

_EXACT_STEPS, _SAMPLED = 50, 5


class Payer(Protocol):
    def charge(self, seconds: float) -> None: ...


class Split:
    """Shares each charge evenly. The parts of those who are None are free."""

    def __init__(self, payers: Sequence[Payer | None]) -> None:
        self._payers = payers
        self._owed = 0.0

    def charge(self, seconds: float) -> None:
        self._owed += seconds

    def settle(self) -> None:
        for payer in filter(None, self._payers):
            payer.charge(self._owed / len(self._payers))
        self._owed = 0


# Not a context variable: a shared task would inherit one from the call that happened to start it.
_running: Payer | None = None


def running_payer() -> Payer | None:
    """Whom the code that is running now works for."""
    return _running


def charge_running(seconds: float) -> None:
    if _running:
        _running.charge(seconds)


async def metered(work: Coroutine[Any, Any, Result], payer: Payer | None) -> Result:
    """Run the work, and charge the CPU that it uses between its waits. Tasks that it starts are not charged."""
    return await (_steps(work, payer) if payer else work)


@types.coroutine
def _steps(work: Coroutine[Any, Any, Result], payer: Payer) -> Generator[Any, Any, Result]:
    """The thread's clock costs a system call, so a long stream has one step in a few measured for them all."""
    global _running
    thrown: BaseException | None = None
    for step in itertools.count():
        weight = 1 if step < _EXACT_STEPS else 0 if step % _SAMPLED else _SAMPLED
        outer, _running, began = _running, payer, weight and time.thread_time()
        try:
            awaited = work.send(None) if thrown is None else work.throw(thrown)
        except StopIteration as done:
            result: Result = done.value
            break
        finally:
            _running, thrown = outer, None
            if weight:
                payer.charge((time.thread_time() - began) * weight)
        try:
            yield awaited
        except BaseException as error:
            thrown = error
    return result
