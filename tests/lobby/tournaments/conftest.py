import pytest

from tapete_table.storage import log_writer
from tests.lobby.running_lobby import serving


@pytest.fixture
async def lobby(store, server_clock, monkeypatch):
    """Its clock stands still, so a start or the end of a call comes only when a test says."""
    server_clock.stop()
    monkeypatch.setattr(
        log_writer, "_BEHIND_SECONDS", 3600
    )  # a table that is shed would never be tried again
    async with serving(store, limits={"actions_per_second": 100_000, "work_burst_ms": 600_000}) as lobby:
        yield lobby
