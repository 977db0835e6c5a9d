import pytest

from tests.lobby.running_lobby import serving


@pytest.fixture
async def lobby(store):
    async with serving(store) as lobby:
        yield lobby
