import pytest


@pytest.fixture
def store(tmp_path):
    """The client cannot tell one back end from another, so SQLite alone serves."""
    return {"data": tmp_path / "data", "port": 0, "log_level": "warning"}


@pytest.fixture(autouse=True)
def _unhurried_pilot(monkeypatch):
    """The pilot waits for the process to fall idle after each key, which with services in it takes long."""

    async def no_wait(*_):
        pass

    monkeypatch.setattr("textual.pilot.wait_for_idle", no_wait)
    monkeypatch.setattr("textual.app.wait_for_idle", no_wait)
