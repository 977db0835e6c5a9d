from types import SimpleNamespace

import pytest

from tapete_log.rulings import DAY_MS
from tapete_runtime.clock import now_ms
from tapete_wallet import api
from tapete_wallet import store as wallet_store
from tapete_wallet.service import SERVICE
from tests.money import serving


@pytest.fixture
async def money(settings):
    """A wallet in which ana and ben have the starting grant of 10,000."""
    async with serving(settings, SERVICE) as money:
        await money.open("ana", "ben")
        yield money


@pytest.fixture
def clock(monkeypatch):
    """The wallet's time, which stands at ten to midnight until it is moved."""
    clock = SimpleNamespace(now=(now_ms() // DAY_MS + 2) * DAY_MS - 600_000)
    for module in (api, wallet_store):
        monkeypatch.setattr(module, "now_ms", lambda: clock.now)
    return clock
