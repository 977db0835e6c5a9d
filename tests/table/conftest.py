import pytest

from tapete_table.storage import log_writer


@pytest.fixture(autouse=True)
def _whatever_the_machines_speed(monkeypatch):
    """A slow commit is not taken for an overload."""
    monkeypatch.setattr(log_writer, "_BEHIND_SECONDS", 3600)
