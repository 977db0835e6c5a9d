"""While the core is short, the guests who signed in from one address share one budget."""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import Gauge

from tapete_runtime.limits.budget import Budget
from tapete_runtime.limits.budgets import Budgets

LOOK_SECONDS = 1
_SHORT_CPU, _SHORT_LAG = 0.7, 0.1
_CROWDED_WAIT, _LEAST_CPU = 0.25, 0.1
"""The wait for a core is judged as a part of the CPU used, since a process that does little waits little."""
_HELD_SECONDS = 60
"""After its guests last pushed. Otherwise they could come in waves, each as harmful as the first."""
_PARTS_WHEN_CROWDED = 8
"""Other processes want the same cores, and each of them that is a replica gives the address a share too."""
_LEAST_SHARE = 0.002
"""What every guest keeps: more than a person's app uses."""
_FOR_AN_ACTION, _MOST_FOR_PLAY = 0.0015, 0.02
"""What a guest keeps on top for each action a second, and at most."""
_SAVINGS_KEPT = 0.1
_SCHEDULER = Path("/proc/thread-self/schedstat")

_SHARING = Gauge("tapete_addresses_sharing", "Addresses whose guests are held to one budget.")


@dataclass
class _Hold:
    share: float
    """The whole address's."""
    level: float = math.inf
    """The most that one guest may have."""
    until: float = 0


class AddressSharing:
    def __init__(self, budgets: Budgets, percent: int) -> None:
        self._budgets = budgets
        self._share = percent / 100
        self._held: dict[str, _Hold] = {}
        self._looked_at, self._cpu, self._queued = time.monotonic(), time.process_time(), _seconds_queued()

    def look(self) -> None:
        """To be called every `LOOK_SECONDS`: how late it comes is the event loop's lag."""
        now, cpu, queued = time.monotonic(), time.process_time(), _seconds_queued()
        seconds = now - self._looked_at
        is_crowded = queued - self._queued >= _CROWDED_WAIT * max(cpu - self._cpu, _LEAST_CPU * seconds)
        is_busy = cpu - self._cpu >= _SHORT_CPU * seconds or seconds >= LOOK_SECONDS + _SHORT_LAG
        if seconds >= LOOK_SECONDS / 2:
            self._looked_at, self._cpu, self._queued = now, cpu, queued
            self._share_out(seconds, is_short=is_busy or is_crowded, is_crowded=is_crowded)

    def _share_out(self, seconds: float, *, is_short: bool, is_crowded: bool) -> None:
        """By what was spent in those seconds. Holding an address ends the shortage, so it lasts while they push."""
        by_network = defaultdict(list)
        for budget in self._budgets.players.values():
            if budget.network and (budget.spent or budget.network in self._held):
                by_network[budget.network].append(budget)
        own, now = self._budgets.percent / 100, self._looked_at
        self._held = {network: hold for network, hold in self._held.items() if hold.until > now}
        for network, guests in by_network.items():
            hold = self._held.get(network, _Hold(self._share))
            if is_short or network in self._held:
                wanted = [own if each.wait() else each.spent / seconds for each in guests]
                share = self._share / _PARTS_WHEN_CROWDED if is_crowded else hold.share
                if (level := fair_level(wanted, share)) < own:
                    hold.share, hold.level, hold.until = share, level, now + _HELD_SECONDS
                    self._held[network] = hold
            for guest in guests:
                _hold_to(guest, hold.level, own, seconds)
        _SHARING.set(len(self._held))


def _seconds_queued() -> float:
    """For how long this thread has been ready to run, and has had no core. Only Linux tells."""
    return int(_SCHEDULER.read_text().split()[1]) / 1e9 if _SCHEDULER.exists() else 0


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
    if guest.share < own:
        guest.cut_savings(_SAVINGS_KEPT)
    guest.spent = guest.actions = 0
