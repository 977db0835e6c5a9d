import pytest

from tests.lobby.running_lobby import serving


@pytest.fixture
async def lobby(store, server_clock, never_behind):
    """Its clock stands still, so a start, the end of a call or a retry comes only when a test says."""
    server_clock.stop()
    async with serving(store, limits={"actions_per_second": 100_000, "work_burst_ms": 600_000}) as lobby:
        yield lobby
