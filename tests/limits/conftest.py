from types import SimpleNamespace

import pytest

from tapete_runtime.limits import budget, budgets, rate_limit, unused


@pytest.fixture
def clock(monkeypatch):
    """Rates are measured by this clock, which moves only when a test adds to `now`."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rate_limit, "time", clock)
    return clock


@pytest.fixture
def budget_clock(monkeypatch):
    """Budgets earn by this clock, which moves only when a test adds to `now`. Refusals are not held."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(budget, "time", clock)
    monkeypatch.setattr(budgets, "LONGEST_HOLD", 0)
    return clock


@pytest.fixture
def impatient(monkeypatch):
    """Servers that start from now on wait half a second for a client, and not twenty."""
    monkeypatch.setattr(unused, "UNUSED_SECONDS", 0.5)
