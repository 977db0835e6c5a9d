import pytest

from tapete_lobby.handoff import seat_checker
from tapete_lobby.queues import load_shedding
from tapete_runtime.events import outbox
from tests.lobby.running_lobby import serving


@pytest.fixture(autouse=True)
def _whatever_the_machines_speed(monkeypatch):
    """A slow machine is not taken for an overload, and no join or event waits for others to share its batch.

    `tests/chaos/test_overload.py` tests the lobby's measures of its own speed.
    """
    monkeypatch.setattr(load_shedding, "_BACKLOG_S", 3600)
    monkeypatch.setattr(load_shedding, "_LATE_S", 3600)
    monkeypatch.setattr(seat_checker, "_INTERVAL_S", 0)
    monkeypatch.setattr(outbox, "_PAUSE_S", 0)


@pytest.fixture
async def lobby(store):
    async with serving(store) as lobby:
        yield lobby
