import pytest

from tapete_runtime.auth.key_file import create_keys
from tapete_runtime.auth.keys import Keys
from tapete_witness.witness import Witness
from tests.witnesses import serving


@pytest.fixture
def keys(tmp_path):
    create_keys(tmp_path / "keys.json")
    return Keys(tmp_path / "keys.json")


@pytest.fixture
def witness(keys, tmp_path):
    """A real one. `settings` list it, and `evidence` is what the audit takes from it."""
    own = Witness(tmp_path / "witness", "auditor.example", keys.public, print)
    with serving(own) as server:
        server.key, server.folder = str(own.key), tmp_path / "witness"
        server.settings = {"keys": keys.path, "public_log": {"witnesses": [f"{server.url}#{own.key}"]}}
        server.evidence = {"checkpoints": [server.folder], "witnesses": [server.key]}
        yield server
