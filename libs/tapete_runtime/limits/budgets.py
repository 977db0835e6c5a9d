"""The budget of each player and of each address, and what becomes of a call whose client is in debt."""

import asyncio
from collections.abc import Awaitable, Callable

from prometheus_client import Counter, Gauge

from tapete_runtime.auth.tokens import Identity
from tapete_runtime.config.settings import Limits
from tapete_runtime.limits import metering
from tapete_runtime.limits.budget import Budget
from tapete_runtime.limits.rate_limit import past_limit

LONGEST_DELAY = 1.0
"""A call that would have to wait longer than this is refused."""
LONGEST_HOLD = 20.0
MOST_WAITING, MOST_WAITING_IN_ALL = 2000, 10_000
_FREE_AFTER = 60.0
"""Calls that are refused lengthen a wait only up to this."""
_ADDRESS_BURSTS = 2

_PAST_BUDGET = Counter("tapete_calls_past_budget", "Calls of clients who were in debt.", ["outcome"])
_WAITING = Gauge("tapete_calls_held", "Calls that wait because their client is in debt.")


class Budgets:
    def __init__(self, limits: Limits) -> None:
        self.percent = limits.work_percent_in_force
        self.players: dict[str, Budget] = {}
        self.addresses: dict[str, Budget] = {}
        self._burst = limits.work_burst_ms / 1000
        self._waiting = 0

    def of_player(self, player: Identity) -> Budget:
        if not (budget := self.players.get(player.id)):
            budget = self.players[player.id] = Budget(self.percent / 100, self._burst)
        budget.network = player.network or budget.network
        return budget.keep()

    def of_address(self, network: str) -> Budget:
        if not (budget := self.addresses.get(network)):
            budget = self.addresses[network] = Budget(self.percent / 100, _ADDRESS_BURSTS * self._burst)
        return budget.keep()

    async def admit(
        self, budget: Budget, overdraft: float, discard: Callable[[], Awaitable[object]] | None
    ) -> None:
        """Charge for a call, and delay or refuse it if its client is in debt.

        A refusal is given late, or a client that ignored it would have the core by being refused. Meanwhile
        `discard` reads the request and drops it.
        """
        wait = budget.wait(overdraft)
        if wait < _FREE_AFTER:
            budget.charge(metering.CALL)
        if not wait:
            return None
        if budget.waiting_calls < MOST_WAITING and self._waiting < MOST_WAITING_IN_ALL:
            self._count_waiting(budget, 1)
            try:
                if wait <= LONGEST_DELAY:
                    _PAST_BUDGET.labels("delayed").inc()
                    return await asyncio.sleep(wait)
                _PAST_BUDGET.labels("refused_late").inc()
                if discard:
                    await discard()
                await asyncio.sleep(min(wait, LONGEST_HOLD))
            finally:
                self._count_waiting(budget, -1)
        else:
            _PAST_BUDGET.labels("refused_at_once").inc()
        raise past_limit("work_percent", self.percent, max(budget.wait(), 0.1))

    def forget_idle(self) -> None:
        for budgets in (self.players, self.addresses):
            for key in [key for key, budget in budgets.items() if budget.is_idle()]:
                del budgets[key]

    def _count_waiting(self, budget: Budget, change: int) -> None:
        budget.waiting_calls += change
        self._waiting += change
        _WAITING.inc(change)
