import pytest

from tests.compatibility.release import installed


@pytest.fixture(scope="session")
def release():
    return installed()
