"""Hypothesis state machines whose steps call real services."""

import asyncio
import functools

from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test


class AsyncMachine(RuleBasedStateMachine):
    """Hypothesis cannot await, so it runs in a thread, and hands each step to the loop that runs the services."""

    def __init__(self, loop):
        super().__init__()
        self.loop = loop

    @classmethod
    async def check(cls, system, *, runs, steps):
        """Each run is a `cls(loop, system)`. They share `system`, so each must make its own players.

        A failure prints its steps. They are not shrunk, since each replay would go through the services.
        """
        loop = asyncio.get_running_loop()
        sizes = settings(
            max_examples=runs,
            stateful_step_count=steps,
            phases=[Phase.generate],
            suppress_health_check=[HealthCheck.too_slow],
        )
        await asyncio.to_thread(run_state_machine_as_test, lambda: cls(loop, system), settings=sizes)


def on_loop(step):
    """Makes an async method of an `AsyncMachine` fit to be a rule or an invariant."""

    @functools.wraps(step)
    def run(machine, **arguments):
        return asyncio.run_coroutine_threadsafe(step(machine, **arguments), machine.loop).result()

    return run
