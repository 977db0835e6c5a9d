import pytest


@pytest.fixture(autouse=True)
def _whatever_the_machines_speed(never_behind):
    """No table here is shed because the machine is busy."""
