import pytest


@pytest.fixture
def store(tmp_path):
    """Nothing here depends on the database, so one back end will do."""
    return {"data": tmp_path / "data", "port": 0, "log_level": "warning"}
