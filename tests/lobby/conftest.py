import pytest

from tests.lobby.hall import serving


@pytest.fixture
async def hall(store):
    async with serving(store) as hall:
        yield hall
