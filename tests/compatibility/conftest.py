import pytest

from testkit.release import installed


@pytest.fixture(scope="session")
def release():
    return installed()
