import pytest

from tests.lobby.running_lobby import serving


@pytest.fixture
async def lobby(store, server_clock):
    """Its clock stands still, so a start or the end of a call comes only when a test says."""
    server_clock.stop()
    async with serving(store, limits={"actions_per_second": 100_000, "work_burst_ms": 600_000}) as lobby:
        yield lobby
