import pytest

from tapete_table.cluster import balancer
from tests.lobby.conftest import _whatever_the_machines_speed  # noqa: F401


@pytest.fixture
def no_stalls(monkeypatch):
    """A slow machine is not taken for a stall, after which nobody would have dodged."""
    monkeypatch.setattr(balancer, "_FRESH_SECONDS", 3600)
