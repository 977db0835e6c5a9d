from types import SimpleNamespace

import pytest

from tapete_runtime.rpc import rate_limit


@pytest.fixture
def clock(monkeypatch):
    """Rates are measured by this clock, which moves only when a test adds to `now`."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rate_limit, "time", clock)
    return clock
