import shutil
from types import SimpleNamespace

import pytest

from testkit.simulated_deployment import SimulatedDeployment
from tests.audit.forger import Forgery
from tests.audit.histories import a_bit_of_everything


@pytest.fixture(scope="session")
def honest(tmp_path_factory):
    """One period: `folder`, and each of its logs by name. Not to be changed."""
    deployment = SimulatedDeployment()
    logs = a_bit_of_everything(deployment)
    return SimpleNamespace(folder=deployment.export(tmp_path_factory.mktemp("honest")), **logs)


@pytest.fixture
def export(honest, tmp_path):
    """A copy to change."""
    return shutil.copytree(honest.folder, tmp_path / "export")


@pytest.fixture
def forgery(honest, tmp_path):
    return Forgery(honest.folder, tmp_path / "forged")


@pytest.fixture
def deployment():
    return SimulatedDeployment()
