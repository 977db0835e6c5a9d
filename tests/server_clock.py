"""A hand on the time that the services in this process go by."""

import time

from testkit.harness import eventually


class ServerClock:
    """Stands in for `time` in `tapete_runtime.clock`. It runs with the real time until it is stopped.

    A table sleeps in real time until its deadline, and then looks at this clock. So no deadline passes while
    this is stopped, but one that is to pass must be short.
    """

    def __init__(self):
        self._ahead_ns = self._stepped_ns = 0
        self._stopped_at = None

    def monotonic_ns(self):
        return (self._stopped_at or time.time_ns()) + self._ahead_ns

    def time_ns(self):
        return self.monotonic_ns() + self._stepped_ns

    def step(self, seconds):
        """Set the wall clock forward or back, with no time passing."""
        self._stepped_ns += round(seconds * 1e9)

    def stop(self):
        self._stopped_at = self._stopped_at or time.time_ns()

    def resume(self):
        """Run on from the time that it shows."""
        self._ahead_ns, self._stopped_at = self.monotonic_ns() - time.time_ns(), None

    def advance(self, seconds):
        self._ahead_ns += round(seconds * 1e9)

    async def advance_until(self, check, step):
        """Advance by `step` seconds at a time until the async `check` gives something true."""

        async def after_a_step():
            self.advance(step)
            return await check()

        return await eventually(after_a_step)
