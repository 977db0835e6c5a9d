"""While the core is short, the guests who signed in from one address share one budget."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence

from prometheus_client import Gauge

from tapete_runtime.limits.budget import Budget
from tapete_runtime.limits.budgets import Budgets

LOOK_SECONDS = 1
_SHORT_CPU, _SHORT_LAG = 0.7, 0.1
_LEAST_SHARE = 0.002
"""What every guest keeps: more than a person's app uses."""
_FOR_AN_ACTION, _MOST_FOR_PLAY = 0.0015, 0.02
"""What a guest keeps on top for each action a second, and at most."""
_SAVINGS_KEPT = 0.1

_SHARING = Gauge("tapete_addresses_sharing", "Addresses whose guests are held to one budget.")


class AddressSharing:
    def __init__(self, budgets: Budgets, percent: int) -> None:
        self._budgets = budgets
        self._share = percent / 100
        self._held: set[str] = set()
        self._looked_at, self._cpu = time.monotonic(), time.process_time()

    def look(self) -> None:
        """To be called every `LOOK_SECONDS`: how late it comes is the event loop's lag."""
        now, cpu = time.monotonic(), time.process_time()
        seconds = now - self._looked_at
        is_short = cpu - self._cpu >= _SHORT_CPU * seconds or seconds >= LOOK_SECONDS + _SHORT_LAG
        if seconds >= LOOK_SECONDS / 2:
            self._looked_at, self._cpu = now, cpu
            self.share_out(seconds, is_short=is_short)

    def share_out(self, seconds: float, *, is_short: bool) -> None:
        """By what was spent in those seconds. Holding an address ends the shortage, so it lasts while they push."""
        by_network = defaultdict(list)
        for budget in self._budgets.players.values():
            if budget.network and (budget.spent or budget.network in self._held):
                by_network[budget.network].append(budget)
        own, held = self._budgets.percent / 100, set()
        for network, guests in by_network.items():
            level = math.inf
            if is_short or network in self._held:
                wanted = [own if each.wait() else each.spent / seconds for each in guests]
                level = fair_level(wanted, self._share)
            if level < own:
                held.add(network)
            for guest in guests:
                _hold_to(guest, level, own, seconds)
        self._held = held
        _SHARING.set(len(held))


def fair_level(wanted: Sequence[float], total: float) -> float:
    """The most that any one can have, if those who want less get what they want. Infinite if all can."""
    for served, each in enumerate(sorted(wanted)):
        if each > (level := total / (len(wanted) - served)):
            return level
        total -= each
    return math.inf


def _hold_to(guest: Budget, level: float, own: float, seconds: float) -> None:
    kept = min(_LEAST_SHARE + _FOR_AN_ACTION * guest.actions / seconds, _MOST_FOR_PLAY)
    guest.charge(0)  # what it has earned so far is at the old share
    guest.share = min(max(level, kept), own)
    if guest.share < min(own, guest.spent / seconds):
        guest.cut_savings(_SAVINGS_KEPT)
    guest.spent = guest.actions = 0
