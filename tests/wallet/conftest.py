import pytest

from tapete_wallet.service import SERVICE
from tests.money import serving


@pytest.fixture
async def money(settings):
    """A wallet in which ana and ben have the starting grant of 10,000."""
    async with serving(settings, SERVICE) as money:
        await money.open("ana", "ben")
        yield money
