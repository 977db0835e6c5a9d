import pytest

from testkit.harness import tapete


@pytest.fixture
async def system(sqlite_store):
    """The SDK cannot tell one back end from another, so SQLite alone serves."""
    clocks = {"bot_delay": 0, "ready": 3600, "ticket": 3600, "percent": 10_000}
    async with tapete(sqlite_store, clocks=clocks, limits={"actions_per_second": 100_000}) as system:
        yield system
